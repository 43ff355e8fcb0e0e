#include <stdio.h>
#include <stdlib.h>

#define MAX_SIMULATIONS 100000

int *results;

int one_battle(void) {
    int top[2] = {0, 0}, guard[2];
    for (int i = 0; i < 3; i++) {
        int die = rand() % 6 + 1;
        if (die > top[0]) { top[1] = top[0]; top[0] = die; }
        else if (die > top[1]) top[1] = die;
    }
    guard[0] = rand() % 6 + 1;
    guard[1] = rand() % 6 + 1;
    int high = guard[1] > guard[0];
    return (top[0] > guard[high]) + (top[1] > guard[!high]);
}

int how_many(int wins, int n) {
    int found = 0;
    for (int i = 0; i < n; i++) found += results[i] == wins;
    return found;
}

int main(void) {
    int seed, n;
    FILE *in = fopen("risk1.txt", "r");
    results = malloc(MAX_SIMULATIONS * sizeof *results);

    while (fscanf(in, "%d %d", &seed, &n) == 2) {
        srand(seed);
        for (int i = 0; i < n; i++) results[i] = one_battle();
        int a = how_many(2, n), d = how_many(0, n), t = how_many(1, n);
        printf("Seed: %d, number of simulations: %d\n", seed, n);
        printf("Successful attacks: %d, %.3f%%\n", a, 100.0 * a / n);
        printf("Successful defences: %d, %.3f%%\n", d, 100.0 * d / n);
        printf("Draws: %d, %.3f%%\n", t, 100.0 * t / n);
    }
    free(results);
    fclose(in);
    return 0;
}
