// The reference solution: what it returns is each call's answer.
class Digits {
    static int digitSum(int n) {
        return n < 10 ? n : n % 10 + digitSum(n / 10);
    }
}
