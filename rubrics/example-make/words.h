#include <stdio.h>

/* Words are parted by any white space. */
int count_words(FILE *file);
