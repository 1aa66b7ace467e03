// Plain breadth-first search, with each square queued as one number.
#include <stdio.h>

#define MAX_SIDE 300

static const int dx[8] = {-2, -2, -1, -1, 1, 1, 2, 2};
static const int dy[8] = {-1, 1, -2, 2, -2, 2, -1, 1};

static int distance[MAX_SIDE][MAX_SIDE];
static int queue[MAX_SIDE * MAX_SIDE];

static void search(int side, int start_x, int start_y) {
    for (int x = 0; x < side; x++)
        for (int y = 0; y < side; y++) distance[x][y] = -1;
    int head = 0, tail = 0;
    distance[start_x][start_y] = 0;
    queue[tail++] = start_x * side + start_y;
    while (head < tail) {
        int x = queue[head] / side, y = queue[head] % side;
        head++;
        for (int i = 0; i < 8; i++) {
            int nx = x + dx[i], ny = y + dy[i];
            if (nx < 0 || ny < 0 || nx >= side || ny >= side || distance[nx][ny] != -1) continue;
            distance[nx][ny] = distance[x][y] + 1;
            queue[tail++] = nx * side + ny;
        }
    }
}

int main(void) {
    int scenarios;
    scanf("%d", &scenarios);
    while (scenarios--) {
        int side, start_x, start_y, target_x, target_y;
        scanf("%d %d %d %d %d", &side, &start_x, &start_y, &target_x, &target_y);
        search(side, start_x, start_y);
        printf("%d\n", distance[target_x][target_y]);
    }
    return 0;
}
