#include <stdio.h>

static int larger(int x, int y) { return x > y ? x : y; }

int main(void) {
    int a, b, c;
    scanf("%d%d%d", &a, &b, &c);
    printf("Largest: %d\n", larger(a, larger(b, c)));
    return 0;
}
