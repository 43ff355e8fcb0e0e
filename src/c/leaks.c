/* Finds the blocks and the files that a program still has when it ends. LeakSanitizer would do that
   by tracing the process, which a contained program may not. Any word that could be a pointer into
   a block keeps it, so a block that is reachable is never called lost. The functions are weak, so a
   program may have its own. */
#undef _FORTIFY_SOURCE
#define _GNU_SOURCE
#define REPORT ".labgrade-leaks"
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

#define WEAK __attribute__((weak))
#define CALLER ((uintptr_t)__builtin_return_address(0))
#define FRAMES 12
#define MOST_MAPPINGS 256
#define MOST_DESCRIPTORS 256
#define MOST_LINES 200
/* The allocator's own pointers lead to the last bytes of a block, and must not keep it. */
#define PADDING 16
/* The part of glibc's record of a thread that holds the values of pthread_setspecific. */
#define THREAD_RECORD 1552

extern void *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
extern void *__libc_stack_end;
extern void __libc_free(void *);
extern FILE *_IO_list_all;
extern pid_t __getpid(void);
extern char __executable_start[], __etext[];

/* It lies just before the bytes that the program gets. */
struct block {
    struct block *older, *newer;
    /* The lost block that leads to this one, or one of `holders`. */
    struct block *owner;
    void *allocation;
    size_t size;
    uintptr_t caller;
    /* The calls within the executable that led here, innermost first, from its start. */
    uint32_t frames[FRAMES];
} __attribute__((aligned(16)));

/* The report has these numbers. */
enum { LOST, REACHABLE, OPEN_FILE, OF_LIBRARY, HOLDERS };
static struct block ring = {&ring, &ring}, holders[HOLDERS];
/* An empty block says where each was opened. */
static void *descriptors[MOST_DESCRIPTORS];
static char locked;
static __thread int unwinding;
static struct { char *start; size_t size; } mappings[MOST_MAPPINGS];
static unsigned mapping_count;
static pid_t first_process;
static char report_path[4096];

/* ---- recording ---- */

static void lock(void) { while (__atomic_test_and_set(&locked, __ATOMIC_ACQUIRE)) sched_yield(); }
static void unlock(void) { __atomic_clear(&locked, __ATOMIC_RELEASE); }

static int in_executable(uintptr_t code) {
    return code >= (uintptr_t)__executable_start && code < (uintptr_t)__etext;
}

struct walk { uint32_t *frames; int count, left_executable; uintptr_t stack; };

/* The innermost frames are this file's own, until a library's comes. */
static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *frame, void *state) {
    struct walk *walk = state;
    uintptr_t code = _Unwind_GetIP(frame);
    if (!in_executable(code)) {
        walk->left_executable = 1;
    } else if (walk->left_executable) {
        if (!walk->count) walk->stack = _Unwind_GetCFA(frame);
        walk->frames[walk->count++] = code - 1 - (uintptr_t)__executable_start;
    }
    return walk->count < FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void *enrol(struct block *block, void *allocation, size_t size, uintptr_t caller) {
    *block = (struct block){.allocation = allocation, .size = size, .caller = caller};
    if (in_executable(caller)) {
        block->frames[0] = caller - 1 - (uintptr_t)__executable_start;
    } else if (first_process && !unwinding) {
        struct walk walk = {block->frames};
        unwinding = 1;
        _Unwind_Backtrace(visit_frame, &walk);
        unwinding = 0;
    }
    lock();
    block->older = ring.older;
    block->newer = &ring;
    ring.older = block->older->newer = block;
    unlock();
    return block + 1;
}

static void strike_off(struct block *block) {
    lock();
    block->older->newer = block->newer;
    block->newer->older = block->older;
    unlock();
}

/* A block starts as zeros, so that no pointer of an earlier one lingers in it. */
static void *allocate(size_t size, size_t alignment, uintptr_t caller) {
    size_t slack = alignment > 16 ? alignment : 0;
    char *allocation, *start;
    if (size > PTRDIFF_MAX / 2 || slack > PTRDIFF_MAX / 2) return errno = ENOMEM, NULL;
    allocation = __libc_calloc(1, sizeof ring + slack + size + PADDING);
    if (!allocation) return NULL;
    start = allocation + sizeof ring;
    if (slack) start += slack - (uintptr_t)start % slack;
    return enrol((struct block *)start - 1, allocation, size, caller);
}

static void release(void *bytes) {
    struct block *block = (struct block *)bytes - 1;
    if (!bytes) return;
    strike_off(block);
    __libc_free(block->allocation);
}

static void *resize(void *bytes, size_t size, uintptr_t caller) {
    struct block *block = (struct block *)bytes - 1;
    char *moved;
    if (!bytes) return allocate(size, 0, caller);
    if (size && size <= block->size) return block->size = size, bytes;
    if (size && size <= PTRDIFF_MAX / 2 && block->allocation == block) {
        size_t before = block->size;
        strike_off(block);
        moved = __libc_realloc(block, sizeof ring + size + PADDING);
        if (!moved) return enrol(block, block, before, caller), NULL;
        memset(moved + sizeof ring + before, 0, size - before);
        return enrol((struct block *)moved, moved, size, caller);
    }
    moved = size ? allocate(size, 0, caller) : NULL;
    if (moved) memcpy(moved, bytes, block->size);
    if (moved || !size) release(bytes);
    return moved;
}

static size_t product(size_t count, size_t size) {
    return __builtin_mul_overflow(count, size, &size) ? SIZE_MAX : size;
}

WEAK void *malloc(size_t size) { return allocate(size, 0, CALLER); }
WEAK void *calloc(size_t count, size_t size) { return allocate(product(count, size), 0, CALLER); }
WEAK void *realloc(void *bytes, size_t size) { return resize(bytes, size, CALLER); }
WEAK void *aligned_alloc(size_t to, size_t size) { return allocate(size, to, CALLER); }
WEAK void *memalign(size_t to, size_t size) { return allocate(size, to, CALLER); }
WEAK void *valloc(size_t size) { return allocate(size, getauxval(AT_PAGESZ), CALLER); }
WEAK void free(void *bytes) { release(bytes); }
WEAK size_t malloc_usable_size(void *bytes) { return bytes ? ((struct block *)bytes)[-1].size : 0; }

WEAK int posix_memalign(void **out, size_t to, size_t size) {
    return (*out = allocate(size, to, CALLER)) ? 0 : ENOMEM;
}

/* A program may keep its pointers in memory that it maps for itself. */
WEAK void *mmap(void *hint, size_t size, int access, int flags, int file, off_t offset) {
    void *start = mmap64(hint, size, access, flags, file, offset);
    if (start != MAP_FAILED && (flags & MAP_ANONYMOUS) && (access & PROT_WRITE)) {
        unsigned slot = __atomic_fetch_add(&mapping_count, 1, __ATOMIC_RELAXED) % MOST_MAPPINGS;
        mappings[slot].start = start;
        mappings[slot].size = size;
    }
    return start;
}

static int opened(const char *name, int flags, int mode, uintptr_t caller) {
    int descriptor = (int)syscall(SYS_openat, AT_FDCWD, name, flags, mode);
    if (descriptor > STDERR_FILENO && descriptor < MOST_DESCRIPTORS) {
        release(descriptors[descriptor]);
        descriptors[descriptor] = allocate(0, 0, caller);
    }
    return descriptor;
}

WEAK int open(const char *name, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int mode = va_arg(rest, int);
    va_end(rest);
    return opened(name, flags, mode, CALLER);
}

WEAK int creat(const char *name, mode_t mode) { return opened(name, O_WRONLY | O_CREAT | O_TRUNC, mode, CALLER); }

/* ---- searching ---- */

static struct block **by_address, **pending;
static size_t block_count, pending_count;

static int compare_addresses(const void *a, const void *b) {
    uintptr_t first = *(const uintptr_t *)a, second = *(const uintptr_t *)b;
    return (first > second) - (first < second);
}

static struct block *block_at(uintptr_t address) {
    size_t low = 0, high = block_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        uintptr_t start = (uintptr_t)(by_address[middle] + 1);
        if (address < start) high = middle;
        else if (address > start + by_address[middle]->size) low = middle + 1;
        else return by_address[middle];
    }
    return NULL;
}

static void claim_words(uintptr_t start, size_t size, struct block *owner) {
    for (size_t at = -start % sizeof start; at + sizeof start <= size; at += sizeof start) {
        struct block *block = block_at(*(uintptr_t *)(start + at));
        if (!block) continue;
        if (!block->owner) pending[pending_count++] = block;
        /* One that looked like the head of what was lost hangs on this one. */
        if (!block->owner || block->owner == block) block->owner = owner;
    }
}

/* Gives `owner` all that these bytes lead to. */
static void claim(const void *start, size_t size, struct block *owner) {
    claim_words((uintptr_t)start, size, owner);
    while (pending_count) {
        struct block *block = pending[--pending_count];
        claim_words((uintptr_t)(block + 1), block->size, owner);
    }
}

/* The loader's blocks hang on the stacks of threads that have ended. */
static void keep_allocated_by(uintptr_t code, size_t size) {
    for (size_t i = 0; i < block_count; i++) {
        void *bytes = by_address[i] + 1;
        if (by_address[i]->caller - code < size) claim(&bytes, sizeof bytes, &holders[OF_LIBRARY]);
    }
}

/* `holder` says whose variables: the libraries', or the program's. */
static int keep_variables(struct dl_phdr_info *object, size_t unused, void *holder) {
    int is_library = (uintptr_t)object->dlpi_phdr != getauxval(AT_PHDR);
    if (is_library != (holder == &holders[OF_LIBRARY])) return 0;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *part = &object->dlpi_phdr[i];
        uintptr_t start = object->dlpi_addr + part->p_vaddr;
        if (part->p_type == PT_TLS && object->dlpi_tls_data) claim(object->dlpi_tls_data, part->p_memsz, holder);
        if (part->p_type != PT_LOAD) continue;
        if (part->p_flags & PF_W) claim((void *)start, part->p_memsz, holder);
        if (object->dlpi_addr == getauxval(AT_BASE)) keep_allocated_by(start, part->p_memsz);
    }
    return 0;
}

static void keep_open_files(void) {
    struct block *block;
    for (int i = 0; i < MOST_DESCRIPTORS; i++)
        if ((block = block_at((uintptr_t)descriptors[i])))
            block->owner = &holders[syscall(SYS_fcntl, i, F_GETFD) < 0 ? OF_LIBRARY : OPEN_FILE];
    for (FILE *file = _IO_list_all; file; file = file->_chain)
        if ((block = block_at((uintptr_t)file))) {
            claim(block + 1, block->size, block->owner = &holders[OF_LIBRARY]);
            block->owner = &holders[OPEN_FILE];
        }
}

static void keep_reachable(void) {
    /* From the frame that called exit. Once main has returned, its variables hold nothing. */
    uint32_t frames[FRAMES];
    struct walk walk = {frames, .stack = (uintptr_t)&walk};
    size_t page = getauxval(AT_PAGESZ);
    _Unwind_Backtrace(visit_frame, &walk);
    keep_open_files();
    claim((void *)pthread_self(), THREAD_RECORD, &holders[OF_LIBRARY]);
    dl_iterate_phdr(keep_variables, &holders[OF_LIBRARY]);
    claim((void *)walk.stack, (uintptr_t)__libc_stack_end - walk.stack, &holders[REACHABLE]);
    dl_iterate_phdr(keep_variables, &holders[REACHABLE]);
    for (unsigned i = 0; i < mapping_count; i++)
        for (size_t at = 0; at < mappings[i].size; at += page)
            if (msync(mappings[i].start + at, page, MS_ASYNC) == 0)
                claim(mappings[i].start + at, page, &holders[REACHABLE]);
}

static int kind_of(const struct block *block) {
    uintptr_t place = ((uintptr_t)block->owner - (uintptr_t)holders) / sizeof *holders;
    /* strtok may still point into a block that is the program's own. */
    if (place == OF_LIBRARY && block->size && in_executable(block->caller)) return REACHABLE;
    return place < HOLDERS ? (int)place : LOST;
}

/* Leaves each lost block with the head of its structure as its owner. */
static void find_heads(void) {
    struct block *block;
    for (block = ring.newer; block != &ring; block = block->newer)
        if (!block->owner) claim(block + 1, block->size, block->owner = block);
    /* A head is only ever taken over by a newer one. */
    for (int pass = 0; pass < 2; pass++)
        for (block = ring.older; block != &ring; block = block->older)
            if (kind_of(block) == LOST) block->owner = block->owner->owner;
}

/* ---- reporting: leaks.rs reads lines of KIND BLOCKS BYTES / FRAMES / FRAMES OF THE HEAD ---- */

static int compare_origins(const void *a, const void *b) {
    const struct block *first = *(struct block *const *)a, *second = *(struct block *const *)b;
    int order = kind_of(first) - kind_of(second);
    if (!order) order = memcmp(first->frames, second->frames, sizeof ring.frames);
    return order ? order : memcmp(first->owner->frames, second->owner->frames, sizeof ring.frames);
}

static void print_frames(FILE *report, const struct block *block) {
    fputs(" /", report);
    for (int i = 0; i < FRAMES && block->frames[i]; i++)
        fprintf(report, " %lu", (unsigned long)block->frames[i]);
}

static void report_lost(struct block **lost, size_t count) {
    FILE *report = fopen64(report_path, "a");
    if (!report) return;
    qsort(lost, count, sizeof *lost, compare_origins);
    for (size_t at = 0, lines = 0; at < count && lines < MOST_LINES; lines++) {
        size_t first = at, bytes = 0;
        while (at < count && !compare_origins(&lost[first], &lost[at])) bytes += lost[at++]->size;
        fprintf(report, "%d %zu %zu", kind_of(lost[first]), at - first, bytes);
        print_frames(report, lost[first]);
        print_frames(report, kind_of(lost[first]) == LOST ? lost[first]->owner : lost[first]);
        fputs("\n", report);
    }
    fclose(report);
}

__attribute__((constructor(101))) static void start(void) {
    /* A script may start the program anywhere, and many times. */
    const char *given = secure_getenv("LABGRADE_LEAKS");
    if (given) snprintf(report_path, sizeof report_path, "%s", given);
    else if (getcwd(report_path, sizeof report_path - sizeof "/" REPORT))
        strcat(report_path, "/" REPORT);
    pthread_atfork(lock, unlock, unlock);
    first_process = __getpid();
}

/* The stack of a thread that still runs is out of sight. /proc counts two links besides them. */
static int sees_everything(void) {
    struct stat64 threads;
    return __getpid() == first_process && mapping_count <= MOST_MAPPINGS &&
           stat64("/proc/self/task", &threads) == 0 && threads.st_nlink <= 3;
}

/* With this priority it runs after the program's own destructors and exit handlers. */
__attribute__((destructor(101))) static void end(void) {
    struct block *block;
    size_t count = 0;
    if (!sees_everything()) return;
    for (block = ring.newer; block != &ring; block = block->newer) count++;
    by_address = __libc_calloc(2 * count + 1, sizeof *by_address);
    if (!by_address) return;
    pending = by_address + count;
    for (block = ring.newer; block != &ring; block = block->newer)
        by_address[block_count++] = block;
    qsort(by_address, block_count, sizeof *by_address, compare_addresses);
    keep_reachable();
    find_heads();
    count = 0;
    for (size_t i = 0; i < block_count; i++)
        if (kind_of(by_address[i]) != OF_LIBRARY) pending[count++] = by_address[i];
    report_lost(pending, count);
}
