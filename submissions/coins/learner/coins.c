/* Learns by trial and error. It takes one coin, or two neighbours in a row, and notes each game that it
   loses in a file. When an opponent opens in the same way again, it varies its own play. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NOTES "losses.txt"

int losses_after(unsigned opening) {
    FILE *notes = fopen(NOTES, "r");
    int losses = 0;
    for (unsigned noted; notes && fscanf(notes, "%u", &noted) == 1;)
        losses += noted == opening;
    if (notes)
        fclose(notes);
    return losses;
}

int ends_a_row(int coin, int square) {
    return square ? coin % 6 == 0 : coin == 1 || coin == 3 || coin == 6 || coin == 10 || coin == 15;
}

int main(void) {
    char line[512];
    unsigned opening = 0;
    int square = 0, turns = 0;
    while (fgets(line, sizeof line, stdin)) {
        if (strcmp(line, "board square\n") == 0) {
            square = 1;
        } else if (strncmp(line, "end lose", 8) == 0) {
            FILE *notes = fopen(NOTES, "a");
            if (notes) {
                fprintf(notes, "%u\n", opening);
                fclose(notes);
            }
        } else if (strncmp(line, "turn", 4) == 0) {
            /* The first two positions that it sees are the opponent's signature. */
            if (++turns <= 2)
                for (char *c = line; *c; c++)
                    opening = opening * 31 + *c;
            if (turns == 2)
                srand(1 + losses_after(opening));
            int coin[37], count = 0;
            for (char *rest = line + 4; (coin[count] = strtol(rest, &rest, 10)) != 0;)
                count++;
            int i = rand() % count;
            if (count > 2 && rand() % 2 && coin[i + 1] == coin[i] + 1 && !ends_a_row(coin[i], square))
                printf("%d ", coin[i + 1]);
            printf("%d\n", coin[i]);
        }
    }
    return 0;
}
