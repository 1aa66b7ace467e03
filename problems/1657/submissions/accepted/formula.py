# Works each piece's answer out from how many files and ranks lie between the squares.
def answer(dx: int, dy: int) -> str:
    if dx == 0 and dy == 0:
        return "0 0 0 0"
    rook = 1 if dx == 0 or dy == 0 else 2
    queen = 1 if dx == dy else rook
    bishop = "Inf" if (dx + dy) % 2 else "1" if dx == dy else "2"
    return f"{max(dx, dy)} {queen} {rook} {bishop}"


def main() -> None:
    for _ in range(int(input())):
        start, target = input().split()
        print(answer(abs(ord(start[0]) - ord(target[0])), abs(int(start[1]) - int(target[1]))))


main()
