// Mistake: the formula is for an endless board, and ignores what corners change.
#include <cstdio>
#include <cstdlib>

int side;

int larger(int a, int b) {
    return a > b ? a : b;
}

int fewestMoves(int x1, int y1, int x2, int y2) {
    int dx = abs(x1 - x2), dy = abs(y1 - y2);
    if (dx + dy == 1) return 3;
    if (dx == 2 && dy == 2) return 4;
    int moves = larger((larger(dx, dy) + 1) / 2, (dx + dy + 2) / 3);
    // Every move changes the colour of the knight's square.
    return moves + (moves + dx + dy) % 2;
}

int main() {
    int scenarios;
    scanf("%d", &scenarios);
    while (scenarios--) {
        int x1, y1, x2, y2;
        scanf("%d %d %d %d %d", &side, &x1, &y1, &x2, &y2);
        printf("%d\n", fewestMoves(x1, y1, x2, y2));
    }
    return 0;
}
