/* Ends a program that is certain to read for ever: all of its memory is as it was at an earlier read.
   Whatever could still change its course, such as an alarm or a relative, rules that out. */

#include <link.h>
#include <malloc.h>

#define FIRST_LOOK 4096
#define LONGEST_CYCLE 8
#define MOST_BYTES_COMPARED (4 << 20)

extern void *__libc_stack_end, *__curbrk;
LIBC(struct mallinfo, mallinfo, "__libc_mallinfo", void);

struct memory {
    uint64_t hash, size;
};

static void add_memory(struct memory *memory, uintptr_t start, uintptr_t end) {
    if ((memory->size += end - start) > MOST_BYTES_COMPARED) return;
    for (start &= -8; start < end; start += 8) {
        memory->hash = (memory->hash ^ *(uint64_t *)start) * 0x9e3779b97f4a7c15;
        memory->hash ^= memory->hash >> 32;
    }
}

static int add_variables(struct dl_phdr_info *object, size_t unused, void *memory) {
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *part = &object->dlpi_phdr[i];
        uintptr_t start = object->dlpi_addr + part->p_vaddr, own = (uintptr_t)object->dlpi_tls_data;
        if (part->p_type == PT_LOAD && part->p_flags & PF_W) add_memory(memory, start, start + part->p_memsz);
        if (part->p_type == PT_TLS && own) add_memory(memory, own, own + part->p_memsz);
    }
    return 0;
}

/* Zero if it cannot be told. The caller has put its registers on the stack. */
__attribute__((noinline)) static uint64_t state_of_program(void) {
    struct mallinfo heap = libc_mallinfo();
    struct itimerval alarm;
    struct memory memory = {KERNEL(lseek, STDIN_FILENO, 0, SEEK_CUR) + trace->rand_calls + trace->clock_calls};
    if (heap.hblks || KERNEL(getitimer, ITIMER_REAL, &alarm, 0) || alarm.it_value.tv_sec || alarm.it_value.tv_usec)
        return 0;
    add_memory(&memory, (uintptr_t)__builtin_frame_address(0), (uintptr_t)__libc_stack_end);
    add_memory(&memory, (uintptr_t)__curbrk - heap.arena, (uintptr_t)__curbrk);
    dl_iterate_phdr(add_variables, &memory);
    return memory.size > MOST_BYTES_COMPARED ? 0 : memory.hash + bytes_printed();
}

__attribute__((noinline)) static void end_if_stuck(void) {
    __builtin_unwind_init();
    uint64_t state = state_of_program();
    if (!trace->looks++) trace->state = state;
    else if (state && state == trace->state) KERNEL(kill, KERNEL(getpid, 0, 0, 0), SIGXCPU, 0);
    if (trace->looks > LONGEST_CYCLE) trace->looks = 0;
}

/* The counts are in the shared page, which is not compared. */
static void note_read(void) {
    uint64_t count = ++trace->all_reads;
    int is_due = trace->looks || (count >= FIRST_LOOK && !(count & (count - 1)));
    if (is_due && trace != &unshared && !run.forks && !run.unpinned && !__interceptor_read) end_if_stuck();
}
