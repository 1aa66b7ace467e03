# `kibitzer verify` checks that every program in this folder is accepted.
def main() -> None:
    input()
    print(sum(int(word) for word in input().split()))


main()
