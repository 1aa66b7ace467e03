// Plain breadth-first search with the library's queue.
#include <cstdio>
#include <cstring>
#include <queue>

const int dx[8] = {1, 1, -1, -1, 2, 2, -2, -2};
const int dy[8] = {2, -2, 2, -2, 1, -1, 1, -1};

struct Square {
    int x, y;
};

int steps[305][305];

int bfs(int side, Square start, Square target) {
    memset(steps, -1, sizeof(steps));
    std::queue<Square> waiting;
    waiting.push(start);
    steps[start.x][start.y] = 0;
    while (steps[target.x][target.y] == -1) {
        Square now = waiting.front();
        waiting.pop();
        for (int i = 0; i < 8; i++) {
            int x = now.x + dx[i], y = now.y + dy[i];
            if (x >= 0 && x < side && y >= 0 && y < side && steps[x][y] == -1) {
                steps[x][y] = steps[now.x][now.y] + 1;
                waiting.push({x, y});
            }
        }
    }
    return steps[target.x][target.y];
}

int main() {
    int scenarios;
    scanf("%d", &scenarios);
    while (scenarios--) {
        int side;
        Square start, target;
        scanf("%d %d %d %d %d", &side, &start.x, &start.y, &target.x, &target.y);
        printf("%d\n", bfs(side, start, target));
    }
    return 0;
}
