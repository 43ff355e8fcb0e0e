#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int compare(const void *a, const void *b) {
    return *(const int *)b - *(const int *)a;
}

int main() {
    int seed, count;
    FILE *fp = fopen("risk1.txt", "r");

    srand(time(NULL)); // so that the dice are really random

    while (fscanf(fp, "%d %d", &seed, &count) == 2) {
        int win = 0, lose = 0, tie = 0;
        for (int i = 0; i < count; i++) {
            int atk[3], def[2];
            for (int j = 0; j < 3; j++) atk[j] = rand() % 6 + 1;
            for (int j = 0; j < 2; j++) def[j] = rand() % 6 + 1;
            qsort(atk, 3, sizeof(int), compare);
            qsort(def, 2, sizeof(int), compare);
            int first = atk[0] > def[0], second = atk[1] > def[1];
            if (first && second) win++;
            else if (!first && !second) lose++;
            else tie++;
        }
        printf("Seed: %d, number of simulations: %d\n", seed, count);
        printf("Successful attacks: %d, %.3f%%\n", win, 100.0 * win / count);
        printf("Successful defences: %d, %.3f%%\n", lose, 100.0 * lose / count);
        printf("Draws: %d, %.3f%%\n", tie, 100.0 * tie / count);
    }
    fclose(fp);
    return 0;
}
