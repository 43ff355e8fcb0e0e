#include <stdlib.h>

#include "list.h"

struct node *push(struct node *list, int value) {
    struct node *front = malloc(sizeof *front);
    *front = (struct node){value, list};
    return front;
}

int find_pair(const struct node *list, int sum, int *first, int *second) {
    for (const struct node *a = list; a; a = a->next)
        for (const struct node *b = a; b; b = b->next)
            if (a->value + b->value == sum) {
                *first = a->value;
                *second = b->value;
                return 1;
            }
    return 0;
}

void free_list(struct node *list) {
    while (list) {
        struct node *rest = list->next;
        free(list);
        list = rest;
    }
}
