// Mistake: every scenario allocates and fills a new full-size board, and none is freed.
#include <cstdio>
#include <cstring>

const int MAX_SIDE = 300;
const int QUEUE_SIZE = 90000;

const int dx[8] = {1, 2, 2, 1, -1, -2, -2, -1};
const int dy[8] = {2, 1, -1, -2, -2, -1, 1, 2};

struct Node {
    int x, y, steps;
};

Node queue[QUEUE_SIZE];
int side;

bool inside(int x, int y) {
    return x >= 0 && x < side && y >= 0 && y < side;
}

int bfs(int startX, int startY, int targetX, int targetY) {
    int (*visited)[MAX_SIDE] = new int[MAX_SIDE][MAX_SIDE];
    memset(visited, -1, sizeof(int) * MAX_SIDE * MAX_SIDE);
    int head = 0;
    int tail = 0;
    queue[tail++] = {startX, startY, 0};
    visited[startX][startY] = 1;

    while (head < tail) {
        Node now = queue[head++];
        if (now.x == targetX && now.y == targetY) {
            return now.steps;
        }
        for (int i = 0; i < 8; i++) {
            int x = now.x + dx[i];
            int y = now.y + dy[i];
            if (inside(x, y) && visited[x][y] == -1) {
                visited[x][y] = 1;
                queue[tail++] = {x, y, now.steps + 1};
            }
        }
    }
    return -1;
}

int main() {
    int scenarios;
    scanf("%d", &scenarios);
    while (scenarios--) {
        int startX, startY, targetX, targetY;
        scanf("%d", &side);
        scanf("%d %d", &startX, &startY);
        scanf("%d %d", &targetX, &targetY);
        printf("%d\n", bfs(startX, startY, targetX, targetY));
    }
    return 0;
}
