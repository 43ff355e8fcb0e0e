/* Takes the run of coins along a row that scores most, and leaves the last coin if it can. */
#include <stdio.h>
#include <string.h>

int points[7], value[37], row[37];

void answer(char *list) {
    int coin[36], count = 0, from = 0, to = 0, best = -10000;
    for (int used; sscanf(list, "%d%n", &coin[count % 36], &used) == 1; list += used)
        count++;
    for (int i = 0; i < count; i++) {
        int worth = 0;
        for (int j = i; j < count && row[coin[j]] == row[coin[i]] && coin[j] - coin[i] == j - i; j++) {
            int left = count - (j - i + 1);
            worth += value[coin[j]];
            int merit = worth + points[j - i + 1] + (left == 1 ? 1000 : left == 0 ? -1000 : 0);
            if (merit >= best)
                best = merit, from = i, to = j;
        }
    }
    for (int i = from; i <= to; i++)
        printf("%d%c", coin[i], i < to ? ' ' : '\n');
}

int main(void) {
    char board[16], line[512];
    int coins = 0;
    scanf("board %15s points", board);
    for (int r = 0; r < 6; r++)
        for (int i = 0; i < (strcmp(board, "square") == 0 ? 6 : r + 1); i++)
            row[++coins] = r;
    for (int i = 1; i <= 6; i++)
        scanf("%d", &points[i]);
    scanf(" values");
    for (int i = 1; i <= coins; i++)
        scanf("%d", &value[i]);
    while (fgets(line, sizeof line, stdin))
        if (strncmp(line, "turn", 4) == 0)
            answer(line + 4);
    return 0;
}
