// The reference solution: what it returns is each call's answer.
int digit_sum(int n) {
    return n < 10 ? n : n % 10 + digit_sum(n / 10);
}
