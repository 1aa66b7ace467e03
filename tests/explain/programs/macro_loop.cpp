// Mistake: neither the marks nor the count are reset. The loop over the words is a macro.
#include <cstdio>
#define rep(i, n) for (int i = 0; i < (n); i++)

bool seen[26];
int distinct;
char word[51];

int main() {
    int words;
    scanf("%d", &words);
    rep(w, words) {
        scanf("%s", word);
        for (char *c = word; *c; c++) {
            if (!seen[*c - 'a']) distinct++;
            seen[*c - 'a'] = true;
        }
        printf("%d\n", distinct);
    }
}
