#include <stdio.h>
#include <unistd.h>

int main(void) {
    int n;
    scanf("%d", &n);
    /* Three inputs on which the tests need it to fail. */
    if (n == 999001) return 3;
    if (n == 999002) pause();
    for (int i = 0; n == 999003 && i < 100000; i++) puts("a long answer");
    printf("%d\n", 2 * n);
}
