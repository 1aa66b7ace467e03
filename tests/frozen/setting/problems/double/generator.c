#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    long long modulus = atoll(argv[2]);
    if (modulus < 1) {
        fputs("the modulus must be positive\n", stderr);
        abort();
    }
    printf("%lld\n", atoll(argv[1]) % modulus);
}
