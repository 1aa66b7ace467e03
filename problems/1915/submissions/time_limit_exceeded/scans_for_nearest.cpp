// Right but slow: Dijkstra's method, scanning the whole board for the nearest square at every step.
#include <cstdio>

const int FAR = 1000000;
const int dx[8] = {1, 2, 2, 1, -1, -2, -2, -1};
const int dy[8] = {2, 1, -1, -2, -2, -1, 1, 2};

int steps[300][300];
bool done[300][300];

int dijkstra(int side, int startX, int startY, int targetX, int targetY) {
    for (int x = 0; x < side; x++) {
        for (int y = 0; y < side; y++) {
            steps[x][y] = FAR;
            done[x][y] = false;
        }
    }
    steps[startX][startY] = 0;
    while (!done[targetX][targetY]) {
        int best = FAR, bestX = 0, bestY = 0;
        for (int x = 0; x < side; x++) {
            for (int y = 0; y < side; y++) {
                if (!done[x][y] && steps[x][y] < best) {
                    best = steps[x][y];
                    bestX = x;
                    bestY = y;
                }
            }
        }
        done[bestX][bestY] = true;
        for (int i = 0; i < 8; i++) {
            int x = bestX + dx[i], y = bestY + dy[i];
            if (x >= 0 && x < side && y >= 0 && y < side && steps[x][y] > best + 1) {
                steps[x][y] = best + 1;
            }
        }
    }
    return steps[targetX][targetY];
}

int main() {
    int scenarios;
    scanf("%d", &scenarios);
    while (scenarios--) {
        int side, startX, startY, targetX, targetY;
        scanf("%d %d %d %d %d", &side, &startX, &startY, &targetX, &targetY);
        printf("%d\n", dijkstra(side, startX, startY, targetX, targetY));
    }
    return 0;
}
