#include <stdlib.h>

#include "list.h"

struct node *push(struct node *head, int v) {
    struct node *p = malloc(sizeof *p);
    p->value = v;
    p->next = head;
    return p;
}

int find_pair(const struct node *head, int sum, int *x, int *y) {
    const struct node *p, *q;
    for (p = head; p; p = p->next)
        for (q = head; q; q = q->next) {
            *x = p->value;
            *y = q->value;
            if (*x + *y == sum) return 1;
        }
    return 0;
}

void free_list(struct node *head) {
    if (!head) return;
    free_list(head->next);
    free(head);
}
