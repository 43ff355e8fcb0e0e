#include <stdio.h>
#include <stdlib.h>

int larger(int p, int q) { return p > q ? p : q; }
int smaller(int p, int q) { return p < q ? p : q; }

int main(void)
{
    int seed, n;

    printf("Enter a seed and the number of simulations: ");
    while (scanf("%d %d", &seed, &n) == 2) {
        int i, wins = 0, losses = 0;
        srand(seed);
        for (i = 0; i < n; i++) {
            int p = rand() % 6 + 1, q = rand() % 6 + 1, r = rand() % 6 + 1;
            int s = rand() % 6 + 1, t = rand() % 6 + 1;
            int one = larger(larger(p, q), r) > larger(s, t);
            int two = larger(smaller(p, q), smaller(larger(p, q), r)) > smaller(s, t);
            wins += one && two;
            losses += !one && !two;
        }
        printf("Seed: %d, number of simulations: %d\n", seed, n);
        printf("Successful attacks: %d, %.3f%%\n", wins, 100.0 * wins / n);
        printf("Successful defences: %d, %.3f%%\n", losses, 100.0 * losses / n);
        printf("Draws: %d, %.3f%%\n", n - wins - losses, 100.0 * (n - wins - losses) / n);
    }
    return 0;
}
