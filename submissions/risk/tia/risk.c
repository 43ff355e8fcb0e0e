#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    FILE *file = fopen("risk1.txt", "r");
    int seed, times;

    while (fscanf(file, "%d %d", &seed, &times) == 2) {
        int attacks = 0, defences = 0
        srand(seed);
        for (int i = 0; i < times; i++) {
            int attacker = rand() % 6 + 1;
            int defender = rand() % 6 + 1;
            if (attacker > defender)
                attacks++;
            else
                defenses++;
        }
        printf("Seed: %d, number of simulations: %d\n", seed, times);
        printf("Successful attacks: %d\n", attacks);
    }
    return 0;
}
