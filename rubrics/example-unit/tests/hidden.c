#include <assert.h>

#include "stack.h"

// A full stack refuses another item.
void test_full(void) {
    struct stack stack = {{1, 2, 3, 4}, CAPACITY};
    assert(push(&stack, 5) == 0);
    assert(stack.count == CAPACITY);
}

// Popping makes room again.
void test_refill(void) {
    struct stack stack = {{1, 2, 3, 4}, CAPACITY};
    pop(&stack);
    assert(push(&stack, 5) && stack.items[CAPACITY - 1] == 5);
}

// All items may be negative.
void test_negative(void) {
    struct stack stack = {{-7, -2, -5}, 3};
    assert(largest(&stack) == -2);
}
