#include "words.h"

int count_words(FILE *file) {
    int words = 0, c;
    while ((c = getc(file)) != EOF)
        if (c == ' ' || c == '\n') words++;
    return words;
}
