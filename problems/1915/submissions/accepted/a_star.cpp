// A*: a move covers three squares along the axes, so a third of that distance never overestimates.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <queue>

const int dx[8] = {1, 2, 2, 1, -1, -2, -2, -1};
const int dy[8] = {2, 1, -1, -2, -2, -1, 1, 2};

struct Node {
    int x, y, steps, estimate;
    bool operator<(const Node &other) const { return estimate > other.estimate; }
};

bool closed[300][300];
int side, targetX, targetY;

Node makeNode(int x, int y, int steps) {
    return {x, y, steps, steps + (abs(x - targetX) + abs(y - targetY) + 2) / 3};
}

int search(int startX, int startY) {
    memset(closed, 0, sizeof(closed));
    std::priority_queue<Node> open;
    open.push(makeNode(startX, startY, 0));
    while (true) {
        Node now = open.top();
        open.pop();
        if (now.x == targetX && now.y == targetY) return now.steps;
        if (closed[now.x][now.y]) continue;
        closed[now.x][now.y] = true;
        for (int i = 0; i < 8; i++) {
            int x = now.x + dx[i], y = now.y + dy[i];
            if (x >= 0 && x < side && y >= 0 && y < side && !closed[x][y]) {
                open.push(makeNode(x, y, now.steps + 1));
            }
        }
    }
}

int main() {
    int scenarios;
    scanf("%d", &scenarios);
    while (scenarios--) {
        int startX, startY;
        scanf("%d %d %d %d %d", &side, &startX, &startY, &targetX, &targetY);
        printf("%d\n", search(startX, startY));
    }
    return 0;
}
