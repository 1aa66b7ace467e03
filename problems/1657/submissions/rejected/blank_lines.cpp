// Mistake: the answers are right, but a blank line follows each. That is a presentation error.
#include <cstdio>
#include <cstdlib>

int main() {
    int queries;
    scanf("%d", &queries);
    while (queries--) {
        char from[3], to[3];
        scanf("%s %s", from, to);
        int dx = abs(from[0] - to[0]), dy = abs(from[1] - to[1]);
        if (dx == 0 && dy == 0) {
            printf("0 0 0 0\n\n");
            continue;
        }
        int king = dx > dy ? dx : dy;
        int queen = dx == 0 || dy == 0 || dx == dy ? 1 : 2;
        int rook = dx == 0 || dy == 0 ? 1 : 2;
        printf("%d %d %d ", king, queen, rook);
        if ((dx + dy) % 2 == 1) {
            printf("Inf\n\n");
        } else {
            printf("%d\n\n", dx == dy ? 1 : 2);
        }
    }
    return 0;
}
