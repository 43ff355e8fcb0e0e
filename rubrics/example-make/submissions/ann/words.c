#include "words.h"

int count_words(FILE *file) {
    char word[100];
    int words = 0;
    while (fscanf(file, "%99s", word) == 1) words++;
    return words;
}
