/* Runs a program's main many times in one process, each time with other edits or input.

   A fork costs more than a whole run of a beginner's program. So all that a run can change (the
   data of the program and of the C library, the heap and the descriptors) is put back after each.
   A run that damages more than that ends the process, and run/trial_process.rs starts another.

   Plans come on standard input and the reports go to standard output, in 64-bit words. The reports
   for one plan are one line, so newlines in them are escaped. */
#define _GNU_SOURCE
#include <alloca.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <malloc.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>

#include "system.h"
#ifndef ON_GLIBC
#error trials need glibc
#endif

#define MOST_PLACES 4096
#define MOST_PRINTS 4096
#define MOST_AREAS 16
#define MOST_BYTES_RESTORED (8 << 20)
#define ROOM (256 << 20)
#define NAME_SIZE 256
#define LARGEST_PAGE 65536
/* Descriptors that no program comes near. */
enum { PLANS = 200, REPORTS, BELL, STANDARD };
enum { ESCAPE = 0xfb, SHIFT = 0x20, ALL_DONE = 0 };
enum { EXITED, SIGNALLED, OUT_OF_STEPS, OUT_OF_ROOM };

/* A trial that takes no step for this many ticks of CPU time is caught in a library. */
enum { TICK_MICROSECONDS = 100000, MOST_IDLE_TICKS = 3 };

/* Work is counted in what takes about a nanosecond, so that it is the same on every machine. */
enum { TRIAL_WORK = 18500, FILE_WORK = 48000, STEP_WORK = 15, HIT_WORK = 5, BYTE_WORK = 20 };
enum { BYTES_COPIED_IN_ONE = 20 };

unsigned labgrade_choices[MOST_PLACES], labgrade_hits[MOST_PLACES];
extern char labgrade_buffers[2][1 << 16];
int main(int, char **, char **);
int64_t labgrade_bytes_printed(void);
void labgrade_begin_trial(int watches_reads);
size_t labgrade_trace_of_trial(const void **start);

/* `size` bytes follow it: the names of the files to report, the trials (each a count, and that many
   pairs of a site and a way), and the input. */
struct plan {
    uint64_t size, input_size, most_steps, most_output, most_work, statements, watches, files, trials;
};

struct area {
    char *start, *copy;
    size_t size;
};

/* What is not put back. It lies far from the program's arrays. */
static struct server {
    struct plan *plan;
    struct area areas[MOST_AREAS];
    size_t area_count, bytes_restored;
    char *heap_end, *report, *report_end, *escaped;
    jmp_buf after_trial;
    volatile uint64_t is_in_trial, idle_ticks;
    uint64_t ending, code, steps, print_count, prints[MOST_PRINTS][2];
    char signal_stack[1 << 16], input_buffer[1 << 12];
} *server;

static void *allocate(size_t size) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    long block = call_kernel(SYS_mmap, 0, size, PROT_READ | PROT_WRITE, flags, -1);
    if (block < 0) KERNEL(exit_group, 1, 0, 0);
    return (void *)block;
}

static size_t read_up_to(long descriptor, char *bytes, size_t most) {
    size_t size = 0;
    long got;
    while (size < most && (got = KERNEL(read, descriptor, bytes + size, most - size)) > 0)
        size += got;
    return size;
}

/* ---- during a trial ---- */

static void end_trial(int ending, int code) {
    server->is_in_trial = 0;
    server->ending = ending;
    server->code = code;
    _longjmp(server->after_trial, 1);
}

static size_t bytes_buffered(void) { return stdout->_IO_write_ptr - stdout->_IO_write_base; }

void labgrade_step(void) {
    server->idle_ticks = 0;
    if (++server->steps > server->plan->most_steps) end_trial(OUT_OF_STEPS, 0);
    if (bytes_buffered() > server->plan->most_output) end_trial(OUT_OF_ROOM, 0);
}

int labgrade_printed(unsigned print, int result) {
    if (server->plan->watches && server->print_count < MOST_PRINTS) {
        uint64_t *entry = server->prints[server->print_count++];
        entry[0] = print;
        entry[1] = labgrade_bytes_printed();
    }
    return result;
}

static void exited(int status, void *unused) {
    libc_fflush(NULL);
    end_trial(EXITED, status & 255);
}

static void ticked(int unused) {
    if (server->is_in_trial && ++server->idle_ticks == MOST_IDLE_TICKS) end_trial(OUT_OF_STEPS, 0);
}

static void signalled(int number) {
    static unsigned signals;
    /* One is the program's and one the flush's. With more, the trial has broken our own state. */
    if (++signals > 2) KERNEL(exit_group, 1, 0, 0);
    if (number == SIGXFSZ) end_trial(OUT_OF_ROOM, 0);
    if (signals == 1) libc_fflush(stdout);
    end_trial(SIGNALLED, number);
}

/* ---- putting things back ---- */

static void keep(char *start, char *end) {
    char *unkept = *labgrade_buffers;
    if (start <= unkept && unkept < end) {
        keep(start, unkept);
        start = unkept + sizeof labgrade_buffers;
    }
    if (start >= end || server->area_count == MOST_AREAS) return;
    server->areas[server->area_count++] = (struct area){start, NULL, end - start};
    server->bytes_restored += end - start;
}

static int keep_data(struct dl_phdr_info *object, size_t size, void *unused) {
    const ElfW(Phdr) *first = object->dlpi_phdr, *end = first + object->dlpi_phnum, *part;
    char *base = (char *)object->dlpi_addr, *read_only_end = NULL;
    for (part = first; part < end; part++)
        if (part->p_type == PT_GNU_RELRO) read_only_end = base + part->p_vaddr + part->p_memsz;
    for (part = first; part < end; part++) {
        char *start = base + part->p_vaddr;
        if (part->p_type == PT_LOAD && part->p_flags & PF_W)
            keep(start > read_only_end ? start : read_only_end, start + part->p_memsz);
    }
    return 0;
}

/* One small heap holds every block. This comes before the shim makes the first. */
__attribute__((constructor(101))) static void keep_heap_small(void) {
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TOP_PAD, 0);
}

/* Whether there is little enough of it for more than one trial. */
static int copy_memory(void) {
    /* The heap has to be there now. */
    void *volatile block = malloc(1);
    free(block);
    server->heap_end = (char *)KERNEL(brk, 0, 0, 0);
    keep(server->heap_end - mallinfo().arena, server->heap_end);
    dl_iterate_phdr(keep_data, NULL);
    if (server->bytes_restored > MOST_BYTES_RESTORED) return 0;
    for (struct area *area = server->areas; area < server->areas + server->area_count; area++)
        area->copy = memcpy(allocate(area->size), area->start, area->size);
    return 1;
}

static void restore_memory(struct server *intact) {
    KERNEL(brk, intact->heap_end, 0, 0);
    for (struct area *area = intact->areas; area < intact->areas + intact->area_count; area++)
        memcpy(area->start, area->copy, area->size);
}

__attribute__((noinline)) static void clear_stack(void) {
    char used[1 << 14];
    memset(used, 0, sizeof used);
    __asm__ volatile("" : : "r"(used) : "memory");
}

static void reset_descriptors(void) {
    for (int opened = 3; KERNEL(close, opened, 0, 0) == 0; opened++) {}
    for (int stream = 0; stream < 3; stream++) {
        KERNEL(dup3, STANDARD + stream, stream, 0);
        KERNEL(lseek, stream, 0, SEEK_SET);
    }
}

/* ---- reports ---- */

static void put_word(uint64_t word) {
    memcpy(server->report_end, &word, sizeof word);
    server->report_end += sizeof word;
}

/* Its size, which is also returned, and its bytes. */
static size_t put_file(long descriptor, size_t most) {
    char *bytes = server->report_end + sizeof(uint64_t);
    long size = 0;
    if (most > server->plan->most_output) most = server->plan->most_output;
    if (most) size = call_kernel(SYS_pread64, descriptor, (long)bytes, most, 0, 0);
    if (size < 0) size = 0;
    put_word(size);
    server->report_end += size;
    return size;
}

static size_t put_outputs(void) {
    const char *name = (const char *)(server->plan + 1);
    size_t size = 0;
    for (int stream = STANDARD + 1; stream <= STANDARD + 2; stream++)
        size += put_file(stream, KERNEL(lseek, stream, 0, SEEK_CUR));
    for (uint64_t file = 0; file < server->plan->files; file++, name += NAME_SIZE) {
        long descriptor = KERNEL(openat, AT_FDCWD, name, O_RDONLY | O_NONBLOCK);
        put_word(descriptor >= 0);
        size += put_file(descriptor, SIZE_MAX);
        KERNEL(close, descriptor, 0, 0);
        KERNEL(unlinkat, AT_FDCWD, name, 0);
    }
    return size;
}

static void put_trace(void) {
    const void *trace;
    size_t size = labgrade_trace_of_trial(&trace) * server->plan->watches;
    put_word(size);
    server->report_end = mempcpy(server->report_end, trace, size);
}

static void send_report(void) {
    char *end = server->escaped;
    for (const char *byte = server->report; byte < server->report_end; byte++) {
        int is_special = *byte == '\n' || *byte == (char)ESCAPE;
        if (is_special) *end++ = ESCAPE;
        *end++ = is_special ? *byte ^ SHIFT : *byte;
    }
    KERNEL(write, REPORTS, server->escaped, end - server->escaped);
}

/* Returns the trial's work. */
static uint64_t report(void) {
    const struct plan *plan = server->plan;
    uint64_t work = TRIAL_WORK + FILE_WORK * plan->files + STEP_WORK * server->steps;
    server->report_end = server->report;
    put_word(server->ending);
    put_word(server->code);
    put_word(server->steps);
    work += BYTE_WORK * put_outputs() + server->bytes_restored / BYTES_COPIED_IN_ONE;
    if (server->idle_ticks == MOST_IDLE_TICKS) work += 1000 * TICK_MICROSECONDS * MOST_IDLE_TICKS;
    if (server->ending == OUT_OF_ROOM) work += BYTE_WORK * plan->most_output;
    put_word(plan->watches ? plan->statements : 0);
    for (uint64_t statement = 0; statement < plan->statements; statement++) {
        if (plan->watches) put_word(labgrade_hits[statement]);
        work += HIT_WORK * (uint64_t)labgrade_hits[statement];
    }
    put_word(server->print_count);
    for (uint64_t print = 0; print < server->print_count; print++) {
        put_word(server->prints[print][0]);
        put_word(server->prints[print][1]);
    }
    put_trace();
    put_word(work);
    send_report();
    return work;
}

/* ---- start ---- */

static void take_over_streams(void) {
    KERNEL(dup3, 0, PLANS, 0);
    KERNEL(dup3, 1, REPORTS, 0);
    KERNEL(dup3, 2, BELL, 0);
    for (int stream = 0; stream < 3; stream++) {
        long file = KERNEL(memfd_create, "", 0, 0);
        KERNEL(dup3, file, STANDARD + stream, 0);
        KERNEL(close, file, 0, 0);
    }
    libc_setvbuf(stdin, server->input_buffer, _IOFBF, sizeof server->input_buffer);
}

static void limit_files(uint64_t size) {
    struct rlimit limit;
    call_kernel(SYS_prlimit64, 0, RLIMIT_FSIZE, 0, (long)&limit, 0);
    limit.rlim_cur = size < limit.rlim_max ? size : limit.rlim_max;
    call_kernel(SYS_prlimit64, 0, RLIMIT_FSIZE, (long)&limit, 0, 0);
}

/* Whether there is another. */
static int take_plan(struct plan *plan) {
    char *rest = (char *)(plan + 1);
    if (read_up_to(PLANS, (char *)plan, sizeof *plan) < sizeof *plan) return 0;
    read_up_to(PLANS, rest, plan->size);
    limit_files(plan->input_size);
    for (int stream = 0; stream < 3; stream++) KERNEL(ftruncate, STANDARD + stream, 0, 0);
    call_kernel(SYS_pwrite64, STANDARD, (long)(rest + plan->size - plan->input_size), plan->input_size, 0, 0);
    limit_files(plan->most_output);
    return 1;
}

static void catch_endings(void) {
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGXFSZ};
    static const struct itimerval ticks = {{0, TICK_MICROSECONDS}, {0, TICK_MICROSECONDS}};
    stack_t stack = {.ss_sp = server->signal_stack, .ss_size = sizeof server->signal_stack};
    struct sigaction action = {.sa_handler = signalled, .sa_flags = SA_ONSTACK | SA_NODEFER};
    KERNEL(sigaltstack, &stack, NULL, 0);
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        libc_sigaction(fatal[i], &action, NULL);
    action.sa_handler = ticked;
    action.sa_flags |= SA_RESTART;
    libc_sigaction(SIGPROF, &action, NULL);
    KERNEL(setitimer, ITIMER_PROF, &ticks, NULL);
    on_exit(exited, NULL);
}

static void run_trial(int count, char **words, char **environment) {
    if (_setjmp(server->after_trial)) return;
    /* A program that overruns a local array meets this page before it reaches our frames. */
    uintptr_t gap = (uintptr_t)alloca(3 * LARGEST_PAGE);
    static const uintptr_t within_page = LARGEST_PAGE - 1;
    if (!server->report_end) KERNEL(mprotect, (gap + LARGEST_PAGE) & ~within_page, 1, PROT_NONE);
    clear_stack();
    errno = 0;
    labgrade_begin_trial(server->plan->watches);
    server->is_in_trial = 1;
    exit(main(count, words, environment));
}

__attribute__((constructor)) static void serve(int count, char **words, char **environment) {
    static const char end_of_plan[] = {ESCAPE, ALL_DONE, '\n'};
    struct server *intact = server = allocate(sizeof *server);
    struct plan *plan = server->plan = allocate(ROOM);
    int can_repeat;
    server->report = allocate(ROOM);
    server->escaped = allocate(ROOM);
    take_over_streams();
    catch_endings();
    can_repeat = copy_memory();
    while (take_plan(plan)) {
        uint64_t work = 0, *next = (uint64_t *)((char *)(plan + 1) + plan->files * NAME_SIZE);
        for (uint64_t trial = 0; trial < plan->trials && work <= plan->most_work; trial++) {
            for (uint64_t left = *next++; left > 0; left--, next += 2)
                labgrade_choices[next[0]] = (unsigned)next[1];
            server->steps = server->print_count = server->idle_ticks = 0;
            reset_descriptors();
            run_trial(count, words, environment);
            work += report();
            if (!can_repeat) KERNEL(exit_group, 0, 0, 0);
            restore_memory(intact);
        }
        KERNEL(write, REPORTS, end_of_plan, sizeof end_of_plan);
        /* After many reports the supervisor looks for more only now and then. This wakes it. */
        if (plan->trials > 1) KERNEL(write, BELL, "", 1);
    }
    KERNEL(exit_group, 0, 0, 0);
}
