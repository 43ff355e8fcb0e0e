#include <stdio.h>
#include <stdlib.h>

struct node {
    int value;
    struct node *next;
};

int main(void) {
    struct node *head = NULL;
    int value;
    while (scanf("%d", &value) == 1) {
        struct node *node = malloc(sizeof *node);
        if (!node) return 1;
        node->value = value;
        node->next = head;
        head = node;
    }
    while (head) {
        printf("%d\n", head->value);
        head = head->next;
    }
    return 0;
}
