#include "list.h"

int contains(const struct node *list, int value);
