#include <stdio.h>

int main(void) {
    int numbers[3], best = 0;
    for (int i = 0; i < 3; i++) scanf("%d", &numbers[i]);
    for (int i = 0; i < 3; i++)
        if (numbers[i] >= best) best = numbers[i];
    printf("Largest: %d\n", best);
    return 0;
}
