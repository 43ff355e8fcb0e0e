#include <stdio.h>
#include <string.h>

static int say(const char *verdict) { return puts(verdict) < 0; }

/* checker INPUT OUTPUT EXPECTED: prints the verdict, and a hint after it. */
int main(int count, char **files) {
    if (count != 4) return 1;
    FILE *input = fopen(files[1], "r"), *output = fopen(files[2], "r"), *expected = fopen(files[3], "r");
    char word[8] = "";
    long sum, first, second, item;
    if (!input || !output || !expected || fscanf(input, "%ld", &sum) != 1) return 1;
    if (fscanf(expected, "%ld", &item) != 1) {
        int none = fscanf(output, "%7s", word) == 1 && strcmp(word, "none") == 0;
        return say(none ? "pass" : "wrong-answer\nNo two items have this sum.");
    }
    if (fscanf(output, "%9ld %9ld", &first, &second) != 2) return say("wrong-answer\nTwo items do have this sum.");
    if (first + second != sum) return say("wrong-answer\nYour two values do not add up to the sum.");
    int has_first = 0, has_second = 0;
    while (fscanf(input, "%ld", &item) == 1) {
        if (item == first && !has_first)
            has_first = 1;
        else if (item == second)
            has_second = 1;
    }
    return say(has_first && has_second ? "pass" : "wrong-answer\nYour values are not two items of the list.");
}
