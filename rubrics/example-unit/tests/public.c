#include <assert.h>

#include "stack.h"

// What was pushed last is popped first.
void test_order(void) {
    struct stack stack = {0};
    push(&stack, 1);
    push(&stack, 2);
    assert(pop(&stack) == 2);
    assert(pop(&stack) == 1);
}

// The largest item need not be on top.
void test_largest(void) {
    struct stack stack = {{3, 9, 4}, 3};
    assert(largest(&stack) == 9);
}
