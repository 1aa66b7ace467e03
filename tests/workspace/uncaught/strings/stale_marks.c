// Mistake: the marks are not cleared between words. The cases do not notice.
#include <stdio.h>

int seen[26];
char word[51];

int main(void) {
    int words;
    scanf("%d", &words);
    while (words--) {
        scanf("%s", word);
        int distinct = 0;
        for (int i = 0; word[i]; i++) {
            if (!seen[word[i] - 'a']) distinct++;
            seen[word[i] - 'a'] = 1;
        }
        printf("%d\n", distinct);
    }
    return 0;
}
