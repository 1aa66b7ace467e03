// Labels each vertex with its component, and relabels one side of every joining edge.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int n, m;
    scanf("%d %d", &n, &m);
    int *label = malloc((n + 1) * sizeof *label);
    for (int v = 1; v <= n; v++) label[v] = v;
    int components = n;
    while (m--) {
        int a, b;
        scanf("%d %d", &a, &b);
        int kept = label[a], dropped = label[b];
        if (kept == dropped) continue;
        components--;
        for (int v = 1; v <= n; v++)
            if (label[v] == dropped) label[v] = kept;
    }
    printf("%d\n", components);
    free(label);
    return 0;
}
