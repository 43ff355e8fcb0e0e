/* The least that a player needs: it takes the lowest coin that is left. */
#include <stdio.h>

int main(void) {
    char line[512];
    int coin;
    while (fgets(line, sizeof line, stdin))
        if (sscanf(line, "turn %d", &coin) == 1)
            printf("%d\n", coin);
}
