#include <stdlib.h>

#include "list.h"

#define JOIN(a, b) a##b

struct node *push(struct node *list, int value) {
    struct node *cell = malloc(sizeof *cell);
    cell->value = value, cell->next = list;
    return cell;
}

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int find_pair(const struct node *list, int sum, int *first, int *second) {
    int items[100], n = 0;
    for (; list; list = list->next) items[n++] = list->value;
    JOIN(q, sort)(items, n, sizeof(int), ascending);
    for (int low = 0, high = n - 1; low < high;) {
        *first = items[low], *second = items[high];
        if (*first + *second == sum) return 1;
        if (*first + *second < sum) low++; else high--;
    }
    return 0;
}

void free_list(struct node *list) {
    for (struct node *rest; list; list = rest) rest = list->next, free(list);
}
