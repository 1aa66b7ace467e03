# Plain breadth-first search.
import sys
from collections import deque

MOVES = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]


def square(name: str) -> tuple[int, int]:
    return ord(name[0]) - ord("a"), int(name[1]) - 1


def bfs(start: tuple[int, int], target: tuple[int, int]) -> int:
    steps = {start: 0}
    queue = deque([start])
    while target not in steps:
        x, y = queue.popleft()
        for dx, dy in MOVES:
            nx, ny = x + dx, y + dy
            if 0 <= nx < 8 and 0 <= ny < 8 and (nx, ny) not in steps:
                steps[nx, ny] = steps[x, y] + 1
                queue.append((nx, ny))
    return steps[target]


def main() -> None:
    for line in sys.stdin:
        start, target = line.split()
        moves = bfs(square(start), square(target))
        print(f"To get from {start} to {target} takes {moves} knight moves.")


main()
