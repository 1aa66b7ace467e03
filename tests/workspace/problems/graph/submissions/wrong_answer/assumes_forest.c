// Mistake: takes every edge to join two components.
#include <stdio.h>

int main(void) {
    int n, m;
    scanf("%d %d", &n, &m);
    printf("%d\n", n - m);
    return 0;
}
