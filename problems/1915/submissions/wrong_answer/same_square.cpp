// Mistake: the target is only looked for after a move, so a start on the target gives 2, not 0.
#include <cstdio>
#include <cstring>

const int dx[8] = {1, 2, 2, 1, -1, -2, -2, -1};
const int dy[8] = {2, 1, -1, -2, -2, -1, 1, 2};

int steps[300][300];
int queueX[90000], queueY[90000];

int bfs(int side, int startX, int startY, int targetX, int targetY) {
    memset(steps, -1, sizeof(steps));
    steps[startX][startY] = 0;
    queueX[0] = startX;
    queueY[0] = startY;
    for (int head = 0, tail = 1; head < tail; head++) {
        int next = steps[queueX[head]][queueY[head]] + 1;
        for (int i = 0; i < 8; i++) {
            int x = queueX[head] + dx[i], y = queueY[head] + dy[i];
            if (x == targetX && y == targetY) return next;
            if (x < 0 || x >= side || y < 0 || y >= side || steps[x][y] != -1) continue;
            steps[x][y] = next;
            queueX[tail] = x;
            queueY[tail] = y;
            tail++;
        }
    }
    return -1;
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
