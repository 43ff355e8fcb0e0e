#include <stdio.h>

int digit_sum(int number) {
    /* No need for a while loop: one digit is its own sum. */
    if (number < 10) return number;
    return digit_sum(number / 10) + number % 10;
}

int main(void) {
    int number;
    if (scanf("%d", &number) != 1) return 1;
    printf("%d\n", digit_sum(number));
    return 0;
}
