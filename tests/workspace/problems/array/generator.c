// generator SEED N MOST: N numbers from 0 to MOST.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 4) {
        fputs("usage: generator SEED N MOST\n", stderr);
        return 2;
    }
    unsigned long long state = strtoull(argv[1], NULL, 10);
    unsigned long long most = strtoull(argv[3], NULL, 10);
    int n = atoi(argv[2]);
    printf("%d\n", n);
    for (int i = 0; i < n; i++) {
        state = state * 6364136223846793005ULL + 1442695040888963407ULL;
        printf("%llu%c", (state >> 32) % (most + 1), i + 1 < n ? ' ' : '\n');
    }
    return 0;
}
