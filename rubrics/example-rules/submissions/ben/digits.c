#include <stdio.h>

int sum;

int digit_sum(int number) {
    for (; number > 0; number /= 10) sum += number % 10;
    return sum;
}

int main(void) {
    int number;
    if (scanf("%d", &number) != 1) return 1;
    printf("%d\n", digit_sum(number));
    return 0;
}
