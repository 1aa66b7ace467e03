#include <stdio.h>

int main(void) {
    long long sums[100000000];
    int count;
    scanf("%d", &count);
    sums[0] = 0;
    for (int i = 1; i <= count; i++) {
        scanf("%lld", &sums[i]);
        sums[i] += sums[i - 1];
    }
    printf("%lld\n", sums[count]);
    return 0;
}
