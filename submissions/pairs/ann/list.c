#include <stdlib.h>

#include "list.h"
#include "search.h"

struct node *push(struct node *list, int value) {
    struct node *n = malloc(sizeof(struct node));
    if (n == NULL) exit(1);
    n->next = list;
    n->value = value;
    return n;
}

/* We may not call qsort(), so this tries each item against the rest. */
int find_pair(const struct node *list, int sum, int *first, int *second) {
    for (; list != NULL; list = list->next) {
        if (contains(list->next, sum - list->value)) {
            *first = sum - list->value;
            *second = list->value;
            return 1;
        }
    }
    return 0;
}

void free_list(struct node *list) {
    for (struct node *next; list != NULL; list = next) {
        next = list->next;
        free(list);
    }
}
