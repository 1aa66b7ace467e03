#include <stdio.h>
int main(int count, char **names) {
    FILE *from = count == 3 ? fopen(names[1], "r") : NULL;
    if (!from) return 1;
    FILE *to = fopen(names[2], "w");
    for (int c; (c = fgetc(from)) != EOF;) fputc(c, to);
    return fclose(from) || fclose(to);
}
