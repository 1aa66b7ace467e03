// The reference solution: what it prints is each case's answer.
#include <cstdio>

int main() {
    int n;
    std::scanf("%d", &n);
    long long sum = 0;
    for (int i = 0; i < n; i++) {
        long long number;
        std::scanf("%lld", &number);
        sum += number;
    }
    std::printf("%lld\n", sum);
}
