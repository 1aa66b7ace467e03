// A likely mistake: the sum does not fit in 32 bits. `kibitzer verify` checks
// that every program in this folder gets a wrong answer.
#include <cstdio>

int main() {
    int n;
    std::scanf("%d", &n);
    long long sum = 0;
    for (int i = 0; i < n; i++) {
        int number;
        std::scanf("%d", &number);
        sum += number;
    }
    std::printf("%d\n", static_cast<int>(sum));
}
