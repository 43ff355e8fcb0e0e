// Risk battle simulator
#include <stdio.h>
#include <stdlib.h>

void sortDice(int dice[], int size) {
    for (int i = 0; i < size - 1; i++) {
        for (int j = i + 1; j < size; j++) {
            if (dice[j] > dice[i]) {
                int temp = dice[i];
                dice[i] = dice[j];
                dice[j] = temp;
            }
        }
    }
}

int main() {
    FILE *file = fopen("risk1.txt", "r");
    int seed, simulations;

    while (fscanf(file, "%d %d", &seed, &simulations) == 2) {
        int attacks = 0, defenses = 0, draws = 0;
        srand(seed);

        for (int s = 0; s < simulations; s++) {
            int attacker[3], defender[2];
            for (int i = 0; i < 3; i++) attacker[i] = rand() % 6 + 1;
            for (int i = 0; i < 2; i++) defender[i] = rand() % 6 + 1;
            sortDice(attacker, 3);
            sortDice(defender, 2);

            int points = 0;
            if (attacker[0] > defender[0]) points++;
            if (attacker[1] > defender[1]) points++;

            if (points == 2) attacks++;
            else if (points == 0) defenses++;
            else draws++;
        }

        printf("Seed: %d, number of simulations: %d\n", seed, simulations);
        printf("Successful attacks: %d, %.3f%%\n", attacks, 100.0 * attacks / simulations);
        printf("Successful defenses: %d, %.3f%%\n", defenses, 100.0 * defenses / simulations);
        printf("Draws: %d, %.3f%%\n", draws, 100.0 * draws / simulations);
    }
    fclose(file);
    return 0;
}
