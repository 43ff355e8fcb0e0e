#include <stdio.h>

#include "list.h"

/* The input is the sum, and then the items. */
int main(void) {
    struct node *list = NULL;
    int sum, value, first, second;
    if (scanf("%d", &sum) != 1) return 1;
    while (scanf("%d", &value) == 1) list = push(list, value);
    if (find_pair(list, sum, &first, &second))
        printf("%d %d\n", first, second);
    else
        printf("none\n");
    free_list(list);
    return 0;
}
