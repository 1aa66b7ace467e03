// Mistake: the sum has no first value.
#include <stdio.h>

int main(void) {
    int n, i, value;
    long long sum;
    scanf("%d", &n);
    for (i = 0; i < n; i++) {
        scanf("%d", &value);
        sum += value;
    }
    printf("%lld\n", sum);
}
