/* The random words with which glibc guards its stack, its jumps and its heap. A program that reads
   past an array, or from a freed block, meets them. Its mark must not change from run to run. */

#define CANARY 0x9e3779b97f4a7c00
#define POINTER_GUARD 0xc2b2ae3d27d4eb4f
#define HEAP_KEY 0xd6e8feb86659fd93

static int guards_are_pinned;

#ifdef __x86_64__
extern unsigned long __getauxval(unsigned long);
extern void (*__preinit_array_start[])(int, char **, char **) __attribute__((visibility("hidden")));

static int starts_before_program(struct dl_phdr_info *object, size_t size, void *unused) {
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Dyn) *entry = (ElfW(Dyn) *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
        if (object->dlpi_phdr[i].p_type != PT_DYNAMIC) continue;
        for (; entry->d_tag != DT_NULL; entry++)
            if (entry->d_tag == DT_FLAGS_1 && entry->d_un.d_val & DF_1_INITFIRST) return 1;
    }
    return 0;
}

/* Code that has run may have stored pointers under the old guard, and would crash with another.
   A static C library runs first, as do the sanitizers, and libpthread before glibc 2.34. */
static int is_first_to_run(void) {
    return __getauxval(AT_BASE) && __preinit_array_start[0] == start_early &&
           !dl_iterate_phdr(starts_before_program, NULL);
}

/* The loader has left copies there. */
__attribute__((noinline)) static void wipe_stack_below(void) {
    volatile uint64_t below[512];
    for (size_t i = 0; i < sizeof below / sizeof *below; i++) below[i] = 0;
}

static void pin_guards(void) {
    uint64_t *drawn = (uint64_t *)__getauxval(AT_RANDOM);
    if (!drawn || !is_first_to_run()) return;
    drawn[0] = CANARY;
    drawn[1] = POINTER_GUARD;
    __asm__ volatile("movq %0, %%fs:0x28; movq %1, %%fs:0x30" : : "r"(drawn[0]), "r"(drawn[1]));
    wipe_stack_below();
    guards_are_pinned = 1;
}
#else
static void pin_guards(void) {}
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

/* glibc writes the key in a freed block: from 2.34, and in some vendors' older versions. */
__attribute__((constructor(102))) static void pin_heap_key(void) {
    /* Programs seldom ask for this size, so their blocks lie as they otherwise would. */
    const size_t size = 936;
    volatile uint64_t *probe = guards_are_pinned ? libc_malloc(size) : NULL;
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
