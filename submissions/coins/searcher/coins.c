/* Searches depth first for a sure win once 11 coins are left, and until then takes one coin. */
#include <stdio.h>
#include <string.h>

#define REACH 11

int number[6][6], present[6][6], ways;
const int down[] = {0, 1, 1, 1}, right[] = {1, 0, 1, -1};

int is_there(int r, int c) {
    return r < 6 && c >= 0 && c < 6 && present[r][c];
}

/* Whether the player to move can force a win. With `say`, it prints the winning move. */
int wins(int left, int say) {
    if (left == 0)
        return 1;
    for (int start = 0; start < 36; start++) {
        int r = start / 6, c = start % 6;
        for (int way = 0; way < ways && present[r][c]; way++) {
            int taken = 0, found = 0;
            while (!found && is_there(r + taken * down[way], c + taken * right[way])) {
                present[r + taken * down[way]][c + taken * right[way]] = 0;
                taken++;
                found = (taken > 1 || way == 0) && !wins(left - taken, 0);
            }
            while (taken-- > 0) {
                present[r + taken * down[way]][c + taken * right[way]] = 1;
                if (found && say)
                    printf("%d%c", number[r + taken * down[way]][c + taken * right[way]], taken ? ' ' : '\n');
            }
            if (found)
                return 1;
        }
    }
    return 0;
}

int main(void) {
    char line[512];
    fgets(line, sizeof line, stdin);
    int square = strstr(line, "square") != NULL, *place[37], coins = 0;
    ways = square ? 4 : 3;
    for (int r = 0; r < 6; r++)
        for (int c = 0; c < (square ? 6 : r + 1); c++) {
            number[r][c] = ++coins;
            place[coins] = &present[r][c];
        }
    while (fgets(line, sizeof line, stdin)) {
        if (strncmp(line, "turn", 4) != 0)
            continue;
        int left = 0, coin = 0, used;
        memset(present, 0, sizeof present);
        for (char *rest = line + 4; sscanf(rest, "%d%n", &coin, &used) == 1; rest += used)
            *place[coin] = 1, left++;
        if (left > REACH || !wins(left, 1)) {
            fprintf(stderr, "no sure win found with %d coins\n", left);
            printf("%d\n", coin);
        }
    }
    return 0;
}
