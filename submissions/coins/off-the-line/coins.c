/* Forfeits: it takes the two lowest coins without asking whether they are neighbours. */
#include <stdio.h>

int main(void) {
    char line[512];
    int a, b, c;
    while (fgets(line, sizeof line, stdin)) {
        int count = sscanf(line, "turn %d %d %d", &a, &b, &c);
        if (count == 3)
            printf("%d %d\n", a, b);
        else if (count > 0)
            printf("%d\n", a);
    }
    return 0;
}
