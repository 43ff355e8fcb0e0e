#include "words.h"

int main(int count, char **names) {
    FILE *file = count > 1 ? fopen(names[1], "r") : stdin;
    if (!file) {
        printf("cannot open %s\n", names[1]);
        return 1;
    }
    printf("%d\n", count_words(file));
    return 0;
}
