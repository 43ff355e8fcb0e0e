#include <stdlib.h>

#include "list.h"

struct node *push(struct node *list, int value) {
    struct node *item = calloc(1, sizeof(struct node));
    item->value = value;
    item->next = list;
    return item;
}

/* Tries the rest of the list first, so it may find another pair than the reference does. */
int find_pair(const struct node *list, int sum, int *first, int *second) {
    if (!list) return 0;
    if (find_pair(list->next, sum, first, second)) return 1;
    *second = list->value;
    *first = sum - list->value;
    do list = list->next;
    while (list && list->value != *first);
    return list != NULL;
}

void free_list(struct node *list) {
    if (list) free_list(list->next);
    free(list);
}
