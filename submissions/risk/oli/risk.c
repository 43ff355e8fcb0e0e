#include <stdio.h>
#include <stdlib.h>

/* the usual bubble sort */
void sort(int list[], int size)
{
    int i, j, hold;
    for (i = 0; i < size; i++)
        for (j = 0; j + 1 < size; j++)
            if (list[j] > list[j + 1])
            {
                hold = list[j];
                list[j] = list[j + 1];
                list[j + 1] = hold;
            }
}

int main(void)
{
    int seed, runs, r, i, attack[3], defend[2], a, d, e;
    FILE *infile = fopen("risk1.txt", "r");

    while (fscanf(infile, "%d %d", &seed, &runs) == 2)
    {
        a = d = e = 0;
        srand(seed);
        for (r = 0; r <= runs; r++)
        {
            for (i = 0; i < 3; i++) attack[i] = rand() % 6 + 1;
            for (i = 0; i < 2; i++) defend[i] = rand() % 6 + 1;
            sort(attack, 3);
            sort(defend, 2);
            if (attack[0] > defend[0] && attack[1] > defend[1]) a++;
            else if (attack[0] <= defend[0] && attack[1] <= defend[1]) d++;
            else e++;
        }
        printf("Seed: %d, number of simulations: %d\n", seed, runs);
        printf("Successful attacks: %d, %.3f%%\n", a, a * 100.0 / runs);
        printf("Successful defences: %d, %.3f%%\n", d, d * 100.0 / runs);
        printf("Draws: %d, %.3f%%\n", e, e * 100.0 / runs);
    }
    fclose(infile);
    return 0;
}
