// Mistake: the total is kept in 32 bits. The cases do not notice.
#include <stdio.h>

int main(void) {
    int n;
    scanf("%d", &n);
    int total = 0;
    for (int i = 0; i < n; i++) {
        int value;
        scanf("%d", &value);
        total += value;
    }
    printf("%d\n", total);
    return 0;
}
