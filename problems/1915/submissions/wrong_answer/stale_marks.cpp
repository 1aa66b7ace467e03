// Mistake: the marks are not cleared between scenarios. Each scenario passes alone.
#include <cstdio>

struct Node {
    int x, y, steps;
};

const int dx[8] = {1, 2, 2, 1, -1, -2, -2, -1};
const int dy[8] = {2, 1, -1, -2, -2, -1, 1, 2};
bool visit[305][305];
Node queue[90000];
int side;

bool inside(int x, int y) {
    return x >= 0 && x < side && y >= 0 && y < side;
}

void bfs(int startX, int startY, int targetX, int targetY) {
    int head = 0;
    int tail = 0;
    queue[tail++] = {startX, startY, 0};
    visit[startX][startY] = true;

    while (head < tail) {
        Node now = queue[head++];
        if (now.x == targetX && now.y == targetY) {
            printf("%d\n", now.steps);
            return;
        }

        for (int i = 0; i < 8; i++) {
            int x = now.x + dx[i];
            int y = now.y + dy[i];
            if (inside(x, y) && !visit[x][y]) {
                visit[x][y] = true;
                queue[tail++] = {x, y, now.steps + 1};
            }
        }
    }
}

int main() {
    int scenarios;
    scanf("%d", &scenarios);
    while (scenarios--) {
        int startX, startY, targetX, targetY;
        scanf("%d", &side);
        scanf("%d %d", &startX, &startY);
        scanf("%d %d", &targetX, &targetY);
        bfs(startX, startY, targetX, targetY);
    }
    return 0;
}
