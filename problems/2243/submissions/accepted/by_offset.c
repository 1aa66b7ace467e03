// Looks the answer up by how far apart the squares are. Only a corner's diagonal neighbour differs.
#include <stdio.h>
#include <stdlib.h>

static const int by_offset[8][8] = {
    {0, 3, 2, 3, 2, 3, 4, 5}, {3, 2, 1, 2, 3, 4, 3, 4}, {2, 1, 4, 3, 2, 3, 4, 5},
    {3, 2, 3, 2, 3, 4, 3, 4}, {2, 3, 2, 3, 4, 3, 4, 5}, {3, 4, 3, 4, 3, 4, 5, 4},
    {4, 3, 4, 3, 4, 5, 4, 5}, {5, 4, 5, 4, 5, 4, 5, 6},
};

static int is_corner(const char *square) {
    return (square[0] == 'a' || square[0] == 'h') && (square[1] == '1' || square[1] == '8');
}

int main(void) {
    char from[3], to[3];
    while (scanf("%2s %2s", from, to) == 2) {
        int files = abs(from[0] - to[0]), ranks = abs(from[1] - to[1]);
        int moves = by_offset[files][ranks];
        if (files == 1 && ranks == 1 && (is_corner(from) || is_corner(to))) moves = 4;
        printf("To get from %s to %s takes %d knight moves.\n", from, to, moves);
    }
    return 0;
}
