#include <stdio.h>

#include "stack.h"

int push(struct stack *stack, int item) {
    if (stack->count == CAPACITY) return 0;
    stack->items[stack->count++] = item;
    return 1;
}

int pop(struct stack *stack) {
    return stack->items[--stack->count];
}

int largest(const struct stack *stack) {
    int best = stack->items[0];
    for (int i = 1; i < stack->count; i++)
        if (stack->items[i] > best) best = stack->items[i];
    return best;
}

int main(void) {
    struct stack stack = {0};
    push(&stack, 42);
    printf("%d\n", pop(&stack));
    return 0;
}
