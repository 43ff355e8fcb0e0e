/* Lab 2: is Risk fair? */
#include <stdio.h>
#include <stdlib.h>

int roll(void)
{
    return rand() % 6 + 1;
}

/* Leaves the larger value in *high. */
void order(int *high, int *low)
{
    if (*high < *low) {
        int kept = *high;
        *high = *low;
        *low = kept;
    }
}

/* Returns how many of the two comparisons the attacker wins. */
int battle(void)
{
    int a1 = roll(), a2 = roll(), a3 = roll();
    int d1 = roll(), d2 = roll();

    order(&a1, &a2);
    order(&a2, &a3);
    order(&a1, &a2);
    order(&d1, &d2);
    return (a1 > d1) + (a2 > d2);
}

int main(void)
{
    FILE *in = fopen("risk1.txt", "r");
    int seed, n;

    if (in == NULL) {
        perror("risk1.txt");
        return 1;
    }
    while (fscanf(in, "%d %d", &seed, &n) == 2) {
        int wins[3] = {0, 0, 0};

        srand(seed);
        for (int i = 0; i < n; i++)
            wins[battle()]++;
        printf("Seed: %d, number of simulations: %d\n", seed, n);
        printf("Successful attacks: %d, %.3f%%\n", wins[2], 100.0 * wins[2] / n);
        printf("Successful defences: %d, %.3f%%\n", wins[0], 100.0 * wins[0] / n);
        printf("Draws: %d, %.3f%%\n", wins[1], 100.0 * wins[1] / n);
    }
    fclose(in);
    return 0;
}
