#include <stdio.h>
#include <stdlib.h>

/* A number in [0, 1), stretched over the six faces. */
static int die(void)
{
    return 1 + (int)(6 * (rand() / (RAND_MAX + 1.0)));
}

static int attacker_wins(void)
{
    int a = die(), b = die(), c = die(), x = die(), y = die();
    int high = x > y ? x : y, low = x + y - high;
    int beats_high = (a > high) + (b > high) + (c > high);
    int beats_low = (a > low) + (b > low) + (c > low);

    return (beats_high >= 1) + (beats_low >= 2);
}

int main(void)
{
    static const char *label[] = {"Successful attacks", "Successful defences", "Draws"};
    static const int row[] = {1, 2, 0};
    FILE *in = fopen("risk1.txt", "r");
    int seed, n;

    while (in && fscanf(in, "%d %d", &seed, &n) == 2) {
        int count[3] = {0};
        srand(seed);
        for (int i = 0; i < n; i++)
            count[row[attacker_wins()]]++;
        printf("Seed: %d, number of simulations: %d\n", seed, n);
        for (int i = 0; i < 3; i++)
            printf("%s: %d, %.3f%%\n", label[i], count[i], count[i] * 100.0 / n);
    }
    return 0;
}
