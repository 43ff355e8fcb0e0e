/* Forfeits: its debugging line goes to standard output, where the arbiter reads it as the move. */
#include <stdio.h>

int main(void) {
    char line[512];
    int lowest;
    while (fgets(line, sizeof line, stdin)) {
        if (sscanf(line, "turn %d", &lowest) != 1)
            continue;
        printf("Thinking...\n");
        printf("%d\n", lowest);
    }
    return 0;
}
