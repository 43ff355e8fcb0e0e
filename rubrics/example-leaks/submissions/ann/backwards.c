#include <stdio.h>
#include <stdlib.h>

struct node {
    int value;
    struct node *next;
};

int main(void) {
    struct node *top = NULL;
    int value;
    while (scanf("%d", &value) == 1) {
        struct node *node = malloc(sizeof *node);
        if (!node) return 1;
        node->value = value;
        node->next = top;
        top = node;
    }
    while (top) {
        struct node *done = top;
        printf("%d\n", top->value);
        top = top->next;
        free(done);
    }
    return 0;
}
