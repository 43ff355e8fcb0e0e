#include <stdio.h>

int main(void) {
    int x, y, z;
    printf("Enter three numbers: ");
    scanf("%d %d %d", &x, &y, &z);
    if (x >= y && x >= z)
        printf("Largest: %d\n", x);
    else
        printf("Largest: %d\n", y >= z ? y : z);
    return 0;
}
