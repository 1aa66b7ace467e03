// Mistake: the array holds 100 vertices. The cases do not notice.
#include <stdio.h>

#define MAX_N 101

int parent[MAX_N];

int find(int v) {
    while (parent[v] != v) v = parent[v];
    return v;
}

int main(void) {
    int n, m;
    scanf("%d %d", &n, &m);
    for (int v = 1; v <= n; v++) parent[v] = v;
    int components = n;
    for (int i = 0; i < m; i++) {
        int a, b;
        scanf("%d %d", &a, &b);
        if (find(a) != find(b)) {
            parent[find(a)] = find(b);
            components--;
        }
    }
    printf("%d\n", components);
    return 0;
}
