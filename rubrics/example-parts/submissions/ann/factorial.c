#include <stdio.h>

int main(void) {
    int n;
    long long product = 1;
    if (scanf("%d", &n) != 1) return 1;
    while (n > 1) product *= n--;
    printf("%lld\n", product);
    return 0;
}
