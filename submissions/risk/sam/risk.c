#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(void)
{
    FILE *in = fopen("risk1.txt", "r");
    int seed, n, a[3], d[2], i, t;

    while (fscanf(in, "%d %d", &seed, &n) == 2) {
        int played = 0, att = 0, def = 0, draw = 0;
        srand(seed);
        while (played < n) {
            /* It kept hanging, so give up after a minute. */
            if (clock() > 60L * CLOCKS_PER_SEC)
                return 1;
            for (i = 0; i < 3; i++) a[i] = rand() % 6 + 1;
            for (i = 0; i < 2; i++) d[i] = rand() % 6 + 1;
            if (a[0] < a[1]) { t = a[0]; a[0] = a[1]; a[1] = t; }
            if (a[1] < a[2]) { t = a[1]; a[1] = a[2]; a[2] = t; }
            if (a[0] < a[1]) { t = a[0]; a[0] = a[1]; a[1] = t; }
            if (d[0] < d[1]) { t = d[0]; d[0] = d[1]; d[1] = t; }
            if (a[0] > d[0] && a[1] > d[1]) att = 1;
            else if (a[0] <= d[0] && a[1] <= d[1]) def = 1;
            else draw = 1;
            played = att + def + draw;
        }
        printf("Seed: %d, number of simulations: %d\n", seed, n);
        printf("Successful attacks: %d, %.3f%%\n", att, 100.0 * att / n);
        printf("Successful defences: %d, %.3f%%\n", def, 100.0 * def / n);
        printf("Draws: %d, %.3f%%\n", draw, 100.0 * draw / n);
    }
    fclose(in);
    return 0;
}
