# Mistake: a square is looked up before it is known to be on the board.
from collections import deque

MOVES = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]


def bfs(side: int, start_x: int, start_y: int, target_x: int, target_y: int) -> int:
    steps = [[-1] * side for _ in range(side)]
    steps[start_x][start_y] = 0
    queue = deque([(start_x, start_y)])
    while steps[target_x][target_y] == -1:
        x, y = queue.popleft()
        for dx, dy in MOVES:
            nx, ny = x + dx, y + dy
            if steps[nx][ny] == -1 and 0 <= nx < side and 0 <= ny < side:
                steps[nx][ny] = steps[x][y] + 1
                queue.append((nx, ny))
    return steps[target_x][target_y]


def main() -> None:
    for _ in range(int(input())):
        side = int(input())
        start_x, start_y = map(int, input().split())
        target_x, target_y = map(int, input().split())
        print(bfs(side, start_x, start_y, target_x, target_y))


main()
