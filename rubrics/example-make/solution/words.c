#include <ctype.h>

#include "words.h"

int count_words(FILE *file) {
    int words = 0, before = ' ', c;
    while ((c = getc(file)) != EOF) {
        if (isspace(before) && !isspace(c)) words++;
        before = c;
    }
    return words;
}
