#include "search.h"

int contains(const struct node *list, int value) {
    return list && (list->value == value || contains(list->next, value));
}
