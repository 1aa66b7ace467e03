import threading


def solve():
    count = int(input())
    numbers = list(map(int, input().split()))
    print(sum(numbers[i] for i in range(1, count + 1)))


threading.Thread(target=solve).start()
