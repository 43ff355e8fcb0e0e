#include <stdio.h>
#include <stdlib.h>

/* generator SEED NUMBER: prints one input. The first has an empty list. */
int main(int count, char **arguments) {
    if (count != 3) return 1;
    srand(atoi(arguments[1]));
    int items = atoi(arguments[2]) == 1 ? 0 : 2 + rand() % 12;
    printf("%d\n", rand() % 40);
    while (items--) printf("%d%c", rand() % 25, items ? ' ' : '\n');
    return 0;
}
