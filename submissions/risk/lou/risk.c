#include <stdio.h>
#include <stdlib.h>

int attacks = 0, defences = 0, draws = 0;

void play(void)
{
    int a[3], d[2], i, t;

    for (i = 0; i < 3; i++)
        a[i] = rand() % 6 + 1;
    for (i = 0; i < 2; i++)
        d[i] = rand() % 6 + 1;
    if (a[1] > a[0]) { t = a[0]; a[0] = a[1]; a[1] = t; }
    if (a[2] > a[0]) { t = a[0]; a[0] = a[2]; a[2] = t; }
    if (a[2] > a[1]) a[1] = a[2];
    if (d[1] > d[0]) { t = d[0]; d[0] = d[1]; d[1] = t; }

    if (a[0] > d[0] && a[1] > d[1])
        attacks++;
    else if (a[0] > d[0] || a[1] > d[1])
        draws++;
    else
        defences++;
}

int main(void)
{
    FILE *f = fopen("risk1.txt", "r");
    int seed, number, i;

    while (fscanf(f, "%d %d", &seed, &number) == 2) {
        srand(seed);
        for (i = 0; i < number; i++)
            play();
        printf("Seed: %d, number of simulations: %d\n", seed, number);
        printf("Successful attacks: %d, %.3f%%\n", attacks, (double) attacks / number * 100);
        printf("Successful defences: %d, %.3f%%\n", defences, (double) defences / number * 100);
        printf("Draws: %d, %.3f%%\n", draws, (double) draws / number * 100);
    }
    fclose(f);
    return 0;
}
