// Searches from both ends, a whole level of each in turn, until the two searches meet.
#include <cstdio>
#include <cstring>
#include <vector>

const int dx[8] = {1, 2, 2, 1, -1, -2, -2, -1};
const int dy[8] = {2, 1, -1, -2, -2, -1, 1, 2};

struct Square {
    int x, y;
};

// Which search reached a square: 0, 1, or -1 for neither.
signed char owner[300][300];

int search(int side, Square start, Square target) {
    if (start.x == target.x && start.y == target.y) return 0;
    memset(owner, -1, sizeof(owner));
    std::vector<Square> level[2] = {{start}, {target}};
    owner[start.x][start.y] = 0;
    owner[target.x][target.y] = 1;
    for (int moves = 1;; moves++) {
        int turn = moves % 2;
        std::vector<Square> next;
        for (Square now : level[turn]) {
            for (int i = 0; i < 8; i++) {
                int x = now.x + dx[i], y = now.y + dy[i];
                if (x < 0 || x >= side || y < 0 || y >= side || owner[x][y] == turn) continue;
                if (owner[x][y] != -1) return moves;
                owner[x][y] = turn;
                next.push_back({x, y});
            }
        }
        level[turn].swap(next);
    }
}

int main() {
    int scenarios;
    scanf("%d", &scenarios);
    while (scenarios--) {
        int side;
        Square start, target;
        scanf("%d %d %d %d %d", &side, &start.x, &start.y, &target.x, &target.y);
        printf("%d\n", search(side, start, target));
    }
    return 0;
}
