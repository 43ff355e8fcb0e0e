#include <stdio.h>
#include <stdlib.h>

dice()
{
    return rand() % 6 + 1;
}

void main()
{
    FILE *input = fopen("risk1.txt", "r");
    int seed, total, i, j, x, unused;
    int first, second, dhigh, dlow, won, lost, drawn;

    while (fscanf(input, "%d %d", &seed, &total) == 2) {
        srand(seed);
        won = lost = drawn = 0;
        for (i = 0; i < total; i++) {
            first = second = 0;
            for (j = 0; j < 3; j++) {
                x = dice();
                if (x > first) { second = first; first = x; }
                else if (x > second) second = x;
            }
            dhigh = dice();
            dlow = dice();
            if (dlow > dhigh) { x = dlow; dlow = dhigh; dhigh = x; }

            switch ((first > dhigh) + (second > dlow)) {
            case 2: won++; break;
            case 1: drawn++; break;
            default: lost++;
            }
        }
        printf("Seed: %d, number of simulations: %d\n", seed, total);
        printf("Successful attacks: %d, %.3f%%\n", won, won * 100.0 / total);
        printf("Successful defences: %d, %.3f%%\n", lost, lost * 100.0 / total);
        printf("Draws: %d, %.3f%%\n", drawn, drawn * 100.0 / total);
    }
    fclose(input);
}
