// Counts the letters that appear for the last time.
#include <stdio.h>
#include <string.h>

int main(void) {
    int words;
    char word[51];
    scanf("%d", &words);
    while (words--) {
        scanf("%50s", word);
        int distinct = 0;
        for (char *letter = word; *letter; letter++) distinct += !strchr(letter + 1, *letter);
        printf("%d\n", distinct);
    }
    return 0;
}
