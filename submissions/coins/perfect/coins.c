/* Best play from a table over all subsets of the coins: for the lead in points, or for the win where
   moves score nothing. It solves the whole triangle, and the square from 18 coins. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned long long Set;

Set moves[400], solved;
int move_count, gain[400], points[7], value[36], reach, bonus;
short lead[1 << 21];

void list_moves(int square) {
    int id[6][6], coins = 0, step[4][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
    for (int i = 0; i < 36; i++)
        id[i / 6][i % 6] = square || i % 6 <= i / 6 ? coins++ : -1;
    for (int i = 0; i < 36; i++)
        for (int way = 0; way < 3 + square; way++) {
            Set taken = 0;
            int worth = 0, r = i / 6, c = i % 6;
            for (int length = 1; r < 6 && c >= 0 && c < 6 && id[r][c] >= 0; length++) {
                taken |= 1ULL << id[r][c];
                worth += value[id[r][c]];
                if (length > 1 || way == 0) {
                    gain[move_count] = worth + points[length];
                    moves[move_count++] = taken;
                }
                r += step[way][0];
                c += step[way][1];
            }
        }
}

/* A set's index in the table: one bit for each solved coin. */
int index_of(Set set) {
    int index = 0, bit = 0;
    for (int coin = 0; coin < 36; coin++)
        if (solved >> coin & 1)
            index |= (int)(set >> coin & 1) << bit++;
    return index;
}

/* Fills in the positions whose highest coin is `top`, after all those below it. */
void solve(int base, int top, const int *taken, const int *gains, const int *first) {
    if (top < 0)
        return;
    solve(base, top - 1, taken, gains, first);
    for (int m = first[top]; m < first[top + 1]; m++) {
        int others = ((1 << top) - 1) & ~taken[m], rest = 0;
        do {
            short *before = &lead[base | rest | taken[m]];
            int result = gains[m] - lead[base | rest];
            *before = result > *before ? result : *before;
        } while ((rest = (rest - others) & others));
    }
    solve(base | 1 << top, top - 1, taken, gains, first);
}

void make_table(Set board) {
    int taken[400], gains[400], first[23] = {0}, count = 0, coins = __builtin_popcountll(board);
    solved = board;
    for (int top = 0; top < coins; first[++top] = count)
        for (int m = 0; m < move_count; m++)
            if (!(moves[m] & ~board) && index_of(moves[m]) >> top == 1) {
                gains[count] = gain[m];
                taken[count++] = index_of(moves[m]);
            }
    memset(lead, 0x80, sizeof *lead << coins);
    lead[0] = bonus;
    solve(0, coins - 1, taken, gains, first);
}

Set choose(Set board) {
    int best = -1, best_result = 0;
    if (!solved && __builtin_popcountll(board) <= reach)
        make_table(board);
    for (int m = 0; m < move_count; m++) {
        if (moves[m] & ~board)
            continue;
        int result = gain[m] - (solved ? lead[index_of(board ^ moves[m])] : 0);
        if (best < 0 || result > best_result)
            best = m, best_result = result;
    }
    return moves[best];
}

int main(void) {
    char word[16], line[512];
    scanf("board %15s points", word);
    int square = strcmp(word, "square") == 0;
    for (int length = 1; length <= 6; length++)
        scanf("%d", &points[length]);
    scanf("%15s", word);
    for (int coin = 0; coin < (square ? 36 : 21); coin++)
        scanf("%d", &value[coin]);
    /* What winning adds to the lead. The handout gives it, and the points tell the assignments apart. */
    bonus = points[1] == 0 ? 1 : !square ? 25 : points[4] == 15 ? 50 : 100;
    reach = square ? 18 : 21;
    list_moves(square);

    while (scanf("%15s", word) == 1 && strcmp(word, "turn") == 0 && fgets(line, sizeof line, stdin)) {
        Set board = 0;
        for (char *number = strtok(line, " \n"); number; number = strtok(NULL, " \n"))
            board |= 1ULL << (atoi(number) - 1);
        for (Set rest = choose(board); rest; rest &= rest - 1)
            printf("%d ", __builtin_ctzll(rest) + 1);
        printf("\n");
    }
    return 0;
}
