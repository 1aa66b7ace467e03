# A correct solution. As solution.py, what it prints is each case's answer.
def main() -> None:
    input()
    print(sum(int(word) for word in input().split()))


main()
