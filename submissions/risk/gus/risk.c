#include <stdio.h>
#include <stdlib.h>

void swap(int *p, int *q) { int t = *p; *p = *q; *q = t; }

int main(void) {
    FILE *fin = fopen("risk1.txt", "r");
    int seed, n;
    while (fscanf(fin, "%d %d", &seed, &n) == 2) {
        int sa = 0, sd = 0, dr = 0;
        srand(seed);
        for (int i = 0; i < n; ++i) {
            int a = rand() % 6 + 1;
            int b = rand() % 6 + 1;
            int c = rand() % 6 + 1;
            int x = rand() % 6 + 1;
            int y = rand() % 6 + 1;
            if (a < b) swap(&a, &b);
            if (a < c) swap(&a, &c);
            if (b < c) swap(&b, &c);
            if (x < y) swap(&x, &y);
            if (a >= x && b >= y) ++sa;
            else if (a < x && b < y) ++sd;
            else ++dr;
        }
        printf("Seed: %d, number of simulations: %d\n", seed, n);
        printf("Successful attacks: %d, %.3f%%\n", sa, sa * 100.0 / n);
        printf("Successful defences: %d, %.3f%%\n", sd, sd * 100.0 / n);
        printf("Draws: %d, %.3f%%\n", dr, dr * 100.0 / n);
    }
    fclose(fin);
    return 0;
}
