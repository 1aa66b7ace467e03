// Keeps the total in 64 bits.
#include <stdio.h>

int main(void) {
    int n;
    scanf("%d", &n);
    long long total = 0;
    for (int i = 0; i < n; i++) {
        int value;
        scanf("%d", &value);
        total += value;
    }
    printf("%lld\n", total);
    return 0;
}
