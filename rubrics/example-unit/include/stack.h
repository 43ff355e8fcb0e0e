#ifndef STACK_H
#define STACK_H

#define CAPACITY 4

struct stack {
    int items[CAPACITY];
    int count;
};

/* Returns 0, and changes nothing, if the stack is full. */
int push(struct stack *stack, int item);
/* These two are never called on an empty stack. */
int pop(struct stack *stack);
int largest(const struct stack *stack);

#endif
