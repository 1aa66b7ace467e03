// Mistake: the recursion has no case that returns.
#include <stdio.h>

long long total(int left) {
    volatile int value = 0;
    if (left > 0) scanf("%d", (int *)&value);
    long long rest = total(left - 1);
    return rest + value;
}

int main(void) {
    int n;
    scanf("%d", &n);
    printf("%lld\n", total(n));
}
