#include <stdio.h>

int main(void) {
    int n;
    long long product = 1;
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 2; i <= n; i++) product *= i;
    printf("%lld\n", product);
    return 0;
}
