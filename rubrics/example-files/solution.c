#include <stdio.h>

int main(void) {
    char line[100], name[32];
    for (int count = 0; fgets(line, sizeof line, stdin); count++) {
        sprintf(name, "page-%d.txt", count / 2 + 1);
        FILE *page = fopen(name, "a");
        if (!page) return 1;
        fputs(line, page);
        fclose(page);
    }
    return 0;
}
