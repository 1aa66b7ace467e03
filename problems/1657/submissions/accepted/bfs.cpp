// One breadth-first search for each piece, over the directions and the reach that it has.
#include <cstdio>
#include <cstring>

// The rook's four directions, then the bishop's.
const int dx[8] = {1, -1, 0, 0, 1, 1, -1, -1};
const int dy[8] = {0, 0, 1, -1, 1, -1, 1, -1};

struct Square {
    int x, y;
};

int steps[8][8];
Square queue[64];

void search(Square start, Square target, int firstDirection, int endDirection, int reach) {
    memset(steps, -1, sizeof(steps));
    int head = 0, tail = 0;
    steps[start.x][start.y] = 0;
    queue[tail++] = start;
    while (head < tail) {
        Square now = queue[head++];
        for (int i = firstDirection; i < endDirection; i++) {
            for (int length = 1; length <= reach; length++) {
                int x = now.x + dx[i] * length, y = now.y + dy[i] * length;
                if (x >= 0 && x < 8 && y >= 0 && y < 8 && steps[x][y] == -1) {
                    steps[x][y] = steps[now.x][now.y] + 1;
                    queue[tail++] = {x, y};
                }
            }
        }
    }
    if (steps[target.x][target.y] == -1) {
        printf("Inf");
    } else {
        printf("%d", steps[target.x][target.y]);
    }
}

int main() {
    int queries;
    scanf("%d", &queries);
    while (queries--) {
        char from[3], to[3];
        scanf("%s %s", from, to);
        Square start = {from[0] - 'a', from[1] - '1'}, target = {to[0] - 'a', to[1] - '1'};
        search(start, target, 0, 8, 1);
        printf(" ");
        search(start, target, 0, 8, 7);
        printf(" ");
        search(start, target, 0, 4, 7);
        printf(" ");
        search(start, target, 4, 8, 7);
        printf("\n");
    }
    return 0;
}
