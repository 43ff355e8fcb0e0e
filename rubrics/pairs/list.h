#ifndef LIST_H
#define LIST_H

struct node {
    int value;
    struct node *next;
};

/* Returns the list with `value` in front. */
struct node *push(struct node *list, int value);

/* If two different items add up to `sum`, stores their values and returns 1. Otherwise returns 0. */
int find_pair(const struct node *list, int sum, int *first, int *second);

void free_list(struct node *list);

#endif
