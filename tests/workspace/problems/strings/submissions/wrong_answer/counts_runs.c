// Mistake: only a letter's neighbour is checked for a repeat.
#include <stdio.h>

int main(void) {
    int words;
    char word[51];
    scanf("%d", &words);
    while (words--) {
        scanf("%s", word);
        int distinct = 0;
        for (int i = 0; word[i]; i++) distinct += word[i] != word[i + 1];
        printf("%d\n", distinct);
    }
    return 0;
}
