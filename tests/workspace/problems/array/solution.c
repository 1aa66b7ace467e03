// Adds the numbers as they are read.
#include <stdio.h>

int main(void) {
    int n, value;
    long long sum = 0;
    scanf("%d", &n);
    while (n--) {
        scanf("%d", &value);
        sum += value;
    }
    printf("%lld\n", sum);
    return 0;
}
