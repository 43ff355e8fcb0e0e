/* The random words with which glibc guards its stack, its jumps and its heap. A program that reads
   past an array, or from a freed block, meets them. Its mark must not change from run to run. */

#define CANARY 0x9e3779b97f4a7c00
#define POINTER_GUARD 0xc2b2ae3d27d4eb4f
#define HEAP_KEY 0xd6e8feb86659fd93

extern unsigned long __getauxval(unsigned long);

/* A static C library has used them before the shim starts, and so has a sanitizer. */
static int can_pin(void) { return __getauxval(AT_BASE) && !__interceptor_read; }

#ifdef __x86_64__
/* The loader has left copies there. */
__attribute__((noinline)) static void wipe_stack_below(void) {
    volatile uint64_t below[512];
    for (size_t i = 0; i < sizeof below / sizeof *below; i++) below[i] = 0;
}

static void pin_guards(void) {
    uint64_t *drawn = (uint64_t *)__getauxval(AT_RANDOM);
    if (!drawn || !can_pin()) return;
    drawn[0] = CANARY;
    drawn[1] = POINTER_GUARD;
    __asm__ volatile("movq %0, %%fs:0x28; movq %1, %%fs:0x30" : : "r"(drawn[0]), "r"(drawn[1]));
    wipe_stack_below();
}

__attribute__((section(".preinit_array"), used)) static void (*pin_first)(void) = pin_guards;
#endif

LIBC(void *, malloc, "__libc_malloc", size_t);
LIBC(void, free, "__libc_free", void *);

/* The key has no public name, so it is known by its value, in the library that has `stdin`. */
static int replace_key(struct dl_phdr_info *object, size_t unused, void *key) {
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *part = &object->dlpi_phdr[i];
        uintptr_t start = object->dlpi_addr + part->p_vaddr, end = start + part->p_memsz;
        if (part->p_type != PT_LOAD || (uintptr_t)stdin < start || (uintptr_t)stdin >= end) continue;
        for (start = (start + part->p_filesz + 7) & -8; start + 8 <= end; start += 8)
            if (*(uint64_t *)start == *(uint64_t *)key) return *(uint64_t *)start = HEAP_KEY, 1;
    }
    return 0;
}

/* From 2.34, glibc writes the key in a freed block. */
__attribute__((constructor(102))) static void pin_heap_key(void) {
    /* Programs seldom ask for this size, so their blocks lie as they otherwise would. */
    const size_t size = 936;
    volatile uint64_t *probe = __GLIBC_PREREQ(2, 34) && can_pin() ? libc_malloc(size) : NULL;
    uint64_t key;
    if (!probe) return;
    libc_free((void *)probe);
    /* No address is this high. */
    if ((key = probe[1]) >> 47) {
        probe = libc_malloc(size);
        dl_iterate_phdr(replace_key, &key);
        libc_free((void *)probe);
    }
}
