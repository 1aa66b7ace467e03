#include <stdio.h>
int twice(int n);
int main(void) { int n; scanf("%d", &n); printf("twice is %d\n", twice(n)); }
