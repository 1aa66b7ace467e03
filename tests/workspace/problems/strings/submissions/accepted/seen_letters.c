// Marks each letter when it is first seen, and clears the marks for every word.
#include <stdio.h>
#include <string.h>

int seen[26];
char word[51];

int main(void) {
    int words;
    scanf("%d", &words);
    while (words--) {
        scanf("%s", word);
        memset(seen, 0, sizeof seen);
        int distinct = 0;
        for (int i = 0; word[i]; i++) {
            if (!seen[word[i] - 'a']) distinct++;
            seen[word[i] - 'a'] = 1;
        }
        printf("%d\n", distinct);
    }
    return 0;
}
