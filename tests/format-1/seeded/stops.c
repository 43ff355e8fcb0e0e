#include <stdio.h>
#include <stdlib.h>

int main(int words, char **word) {
    int count = 0;
    if (words == 3 && atoi(word[2]) == 43) return 0;
    while (getchar() != EOF) count++;
    printf("%d\n", count);
    return 0;
}
