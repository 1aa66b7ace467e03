// Works each piece's answer out from how many files and ranks lie between the squares.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int queries;
    scanf("%d", &queries);
    for (int i = 0; i < queries; i++) {
        char file1, rank1, file2, rank2;
        scanf(" %c%c %c%c", &file1, &rank1, &file2, &rank2);
        int dx = abs(file1 - file2), dy = abs(rank1 - rank2);
        int king = dx > dy ? dx : dy;
        int rook = (dx != 0) + (dy != 0);
        int queen = dx == dy && dx != 0 ? 1 : rook;
        printf("%d %d %d ", king, queen, rook);
        puts(king == 0 ? "0" : dx == dy ? "1" : dx % 2 == dy % 2 ? "2" : "Inf");
    }
    return 0;
}
