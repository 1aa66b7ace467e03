// Mistake: the board has a file for every letter of the alphabet, 26 instead of 8.
#include <cstdio>
#include <cstring>

const int dx[8] = {1, 2, 2, 1, -1, -2, -2, -1};
const int dy[8] = {2, 1, -1, -2, -2, -1, 1, 2};

struct Square {
    int x, y;
};

int steps[26][8];
Square queue[26 * 8];

int bfs(Square start, Square target) {
    memset(steps, -1, sizeof(steps));
    int head = 0, tail = 0;
    steps[start.x][start.y] = 0;
    queue[tail++] = start;
    while (head < tail) {
        Square now = queue[head++];
        for (int i = 0; i < 8; i++) {
            int x = now.x + dx[i], y = now.y + dy[i];
            if (x >= 0 && x < 26 && y >= 0 && y < 8 && steps[x][y] == -1) {
                steps[x][y] = steps[now.x][now.y] + 1;
                queue[tail++] = {x, y};
            }
        }
    }
    return steps[target.x][target.y];
}

int main() {
    char from[3], to[3];
    while (scanf("%s %s", from, to) == 2) {
        int moves = bfs({from[0] - 'a', from[1] - '1'}, {to[0] - 'a', to[1] - '1'});
        printf("To get from %s to %s takes %d knight moves.\n", from, to, moves);
    }
    return 0;
}
