#include <stdio.h>

int digit_sum(int number) {
    return number == 0 ? 0 : number % 10 + digit_sum(number / 10);
}

int main(void) {
    int number;
    if (scanf("%d", &number) != 1) return 1;
    printf("%d\n", digit_sum(number));
    return 0;
}
