/* The reference solution: what it prints is each case's answer. */
#include <stdio.h>

int main(void) {
    int n;
    long long sum = 0, number;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        scanf("%lld", &number);
        sum += number;
    }
    printf("%lld\n", sum);
    return 0;
}
