#include <stdio.h>

int main(void) {
    int largest = 0, number;
    while (scanf("%d", &number) == 1)
        if (number > largest) largest = number;
    printf("Largest: %d\n", largest);
    return 0;
}
