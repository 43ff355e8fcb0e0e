#include <stdio.h>
#include <stdlib.h>

int max(int a, int b) { return a > b ? a : b; }
int min(int a, int b) { return a < b ? a : b; }
int middle(int a, int b, int c) { return max(min(a, b), min(max(a, b), c)); }

int main()
{
    FILE *fptr;
    int seed, sims, i, a1, a2, a3, d1, d2, score;
    int attack, defence, draw;
    float pa, pd, pdraw;

    fptr = fopen("risk1.txt", "r");
    while (fscanf(fptr, "%d %d", &seed, &sims) == 2)
    {
        attack = 0;
        defence = 0;
        draw = 0;
        srand(seed);
        for (i = 0; i < sims; i++)
        {
            a1 = rand() % 6 + 1;
            a2 = rand() % 6 + 1;
            a3 = rand() % 6 + 1;
            d1 = rand() % 6 + 1;
            d2 = rand() % 6 + 1;
            score = 0;
            if (max(a1, max(a2, a3)) > max(d1, d2)) score++; else score--;
            if (middle(a1, a2, a3) > min(d1, d2)) score++; else score--;
            if (score > 0) attack++;
            if (score < 0) defence++;
            if (score == 0) draw++;
        }
        pa = 100 * attack / sims;
        pd = 100 * defence / sims;
        pdraw = 100 * draw / sims;
        printf("Seed: %d, number of simulations: %d\n", seed, sims);
        printf("Successful attacks: %d, %.3f%%\n", attack, pa);
        printf("Successful defences: %d, %.3f%%\n", defence, pd);
        printf("Draws: %d, %.3f%%\n", draw, pdraw);
    }
    fclose(fptr);
    return 0;
}
