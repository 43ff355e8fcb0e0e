#include <stdio.h>
#include <stdlib.h>

/* Counts the faces, then reads off the two highest. */
void top_two(int dice, int top[2])
{
    int seen[7] = {0}, face = 6, i;
    while (dice--)
        seen[rand() % 6 + 1]++;
    for (i = 0; i < 2; i++) {
        while (seen[face] == 0)
            face--;
        seen[face]--;
        top[i] = face;
    }
}

int main(void)
{
    int seed, n, i, a[2], d[2];
    FILE *in = fopen("risk1.txt", "r");

    while (fscanf(in, "%d %d", &seed, &n) == 2) {
        int by_wins[3] = {0};
        srand(seed);
        for (i = 0; i < n; i++) {
            top_two(3, a);
            top_two(2, d);
            by_wins[(a[0] > d[0]) + (a[1] > d[1])]++;
        }
        printf("Seed: %d, number of simulations: %d\n", seed, n);
        printf("Successful attacks: %d, %.3f%%\n", by_wins[2], by_wins[2] * 100.0 / n);
        printf("Successful defences: %d, %.3f%%\n", by_wins[0], by_wins[0] * 100.0 / n);
        printf("Draws: %d, %.3f%%\n", by_wins[1], by_wins[1] * 100.0 / n);
    }
    fclose(in);
    return 0;
}
