// Mistake: a square is marked when it leaves the queue, not when it joins, so the queue explodes.
#include <cstdio>
#include <cstring>
#include <queue>

const int dx[8] = {1, 2, 2, 1, -1, -2, -2, -1};
const int dy[8] = {2, 1, -1, -2, -2, -1, 1, 2};

struct Node {
    int x, y, steps;
};

bool visited[300][300];

int bfs(int side, int startX, int startY, int targetX, int targetY) {
    memset(visited, 0, sizeof(visited));
    std::queue<Node> waiting;
    waiting.push({startX, startY, 0});
    while (true) {
        Node now = waiting.front();
        waiting.pop();
        if (now.x == targetX && now.y == targetY) return now.steps;
        visited[now.x][now.y] = true;
        for (int i = 0; i < 8; i++) {
            int x = now.x + dx[i], y = now.y + dy[i];
            if (x >= 0 && x < side && y >= 0 && y < side && !visited[x][y]) {
                waiting.push({x, y, now.steps + 1});
            }
        }
    }
}

int main() {
    int scenarios;
    scanf("%d", &scenarios);
    while (scenarios--) {
        int side, startX, startY, targetX, targetY;
        scanf("%d %d %d %d %d", &side, &startX, &startY, &targetX, &targetY);
        printf("%d\n", bfs(side, startX, startY, targetX, targetY));
    }
    return 0;
}
