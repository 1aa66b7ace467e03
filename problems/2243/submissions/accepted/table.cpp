// Fills a table of all distances once, by Floyd and Warshall's method, and then looks them up.
#include <cstdio>
#include <cstdlib>

int moves[64][64];

int number(const char *square) {
    return (square[0] - 'a') * 8 + (square[1] - '1');
}

int main() {
    for (int a = 0; a < 64; a++) {
        for (int b = 0; b < 64; b++) {
            bool oneMove = abs(a / 8 - b / 8) * abs(a % 8 - b % 8) == 2;
            moves[a][b] = a == b ? 0 : oneMove ? 1 : 99;
        }
    }
    for (int via = 0; via < 64; via++) {
        for (int a = 0; a < 64; a++) {
            for (int b = 0; b < 64; b++) {
                int through = moves[a][via] + moves[via][b];
                if (through < moves[a][b]) moves[a][b] = through;
            }
        }
    }
    char from[3], to[3];
    while (scanf("%s %s", from, to) == 2) {
        int answer = moves[number(from)][number(to)];
        printf("To get from %s to %s takes %d knight moves.\n", from, to, answer);
    }
    return 0;
}
