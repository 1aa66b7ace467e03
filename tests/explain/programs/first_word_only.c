// Mistake: only the first word is answered.
#include <stdio.h>

int main(void) {
    char word[51];
    int words, letters = 0;
    scanf("%d %s", &words, word);
    for (char *c = word; *c; c++) letters |= 1 << (*c - 'a');
    printf("%d\n", __builtin_popcount(letters));
}
