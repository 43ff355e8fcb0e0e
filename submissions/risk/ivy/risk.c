/* Simulates Risk battles for each seed in the data file. */
#include <stdio.h>
#include <stdlib.h>

enum result { DEFENCE, DRAW, ATTACK };

/* Insertion keeps the hand in order, highest first. */
static void deal(int hand[], int size)
{
    int i, j;
    for (i = 0; i < size; i++) {
        int die = rand() % 6 + 1;
        for (j = i; j > 0 && hand[j - 1] < die; j--)
            hand[j] = hand[j - 1];
        hand[j] = die;
    }
}

static enum result fight(void)
{
    int attacker[3], defender[2], armies = 2, i;
    deal(attacker, 3);
    deal(defender, 2);
    for (i = 0; i < 2; i++)
        if (defender[i] > attacker[i])
            armies--;
    return (enum result)armies;
}

int main(void)
{
    FILE *source = fopen("risk1.txt", "r");
    int seed, trials, t;

    if (!source) {
        printf("Cannot open the data file.\n");
        return 1;
    }
    while (fscanf(source, "%d %d", &seed, &trials) == 2) {
        int count[3] = {0};
        srand(seed);
        for (t = 0; t < trials; t++)
            count[fight()]++;
        printf("Seed: %d, Number of simulations: %d\n", seed, trials);
        printf("Successful attacks: %d, %.3f%%\n", count[ATTACK], 100.0 * count[ATTACK] / trials);
        printf("Successful defences: %d, %.3f%%\n", count[DEFENCE], 100.0 * count[DEFENCE] / trials);
        printf("Draws: %d, %.3f%%\n", count[DRAW], 100.0 * count[DRAW] / trials);
    }
    fclose(source);
    return 0;
}
