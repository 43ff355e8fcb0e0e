/* Linked into every program, so that its runs repeat and its output survives a crash. */
#define _GNU_SOURCE
#undef _FILE_OFFSET_BITS
#undef _FORTIFY_SOURCE
/* The headers' inline functions would take the names of the hooks. */
#define __NO_INLINE__ 1
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "system.h"
#include "state.h"

#include "clock.c"
#ifdef ON_GLIBC
static void start_early(int, char **, char **);
#include "input.c"
#include "guard.c"
#include "files.c"
#include "secrets.c"

static void start_early(int count, char **words, char **variables) {
    pin_guards();
    guard(count, words, variables);
}

/* The shim is linked first, so this comes before any constructor of the program's. */
__attribute__((section(".preinit_array"), used)) static void (*early)(int, char **, char **) = start_early;
#else
static void note_reading(void) {}
static void mute_stderr(void) {}
#endif
#ifdef LABGRADE_RAND
#include "seeds.c"
#endif

#define TRACE_DESCRIPTOR 3

/* ---- memory that is never set, where the compiler cannot fill it ---- */

__attribute__((used)) static uint64_t stack_fill;

#if defined(__linux__) && defined(__x86_64__)
/* With -mfentry each function calls this first. It fills the stack that the function is about to use. */
__asm__(".pushsection .text\n"
        ".weak __fentry__\n"
        ".type __fentry__, @function\n"
        "__fentry__:\n"
        "  movq stack_fill(%rip), %xmm15\n"
        "  punpcklqdq %xmm15, %xmm15\n"
        "  .set .Ldepth, 16\n"
        "  .rept 48\n"
        "    movups %xmm15, -.Ldepth(%rsp)\n"
        "    .set .Ldepth, .Ldepth + 16\n"
        "  .endr\n"
        "  ret\n"
        ".popsection\n");
#endif

#ifdef ON_GLIBC
/* The linker sends the program's own calls here. To fill all of a large block would make it resident. */
#define MOST_BYTES_FILLED (256 << 10)
#define FILLED(allocator)                                                                      \
    extern void *__real_##allocator(size_t) __attribute__((weak));                             \
    __attribute__((weak)) void *__wrap_##allocator(size_t size) {                              \
        uint64_t *block = __real_##allocator(size);                                            \
        size_t end = !block ? 0 : size < MOST_BYTES_FILLED ? size : MOST_BYTES_FILLED, at = 0; \
        for (; at + 8 <= end; at += 8) block[at / 8] = stack_fill;                             \
        for (; at < end; at++) ((char *)block)[at] = (char)stack_fill;                         \
        return block;                                                                          \
    }
FILLED(malloc)
FILLED(_Znwm)
FILLED(_Znam)
#endif

/* ---- start and end ---- */

/* A stack for a crash, and standard output's buffer. Trials need not put them back. */
char labgrade_buffers[2][1 << 16];

static void flush_and_die(int number) {
    libc_fflush(stdout);
#ifdef ON_GLIBC
    KERNEL(tgkill, KERNEL(getpid, 0, 0, 0), KERNEL(gettid, 0, 0, 0), number);
#else
    raise(number);
#endif
}

static void flush_on_crash(void) {
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    static stack_t stack = {.ss_sp = labgrade_buffers[0], .ss_size = sizeof *labgrade_buffers};
    static struct sigaction earlier, action = {.sa_handler = flush_and_die,
                                               .sa_flags = SA_ONSTACK | SA_RESETHAND};
    /* A sanitizer has handlers of its own, which are worth more. */
    if (libc_sigaction(SIGSEGV, NULL, &earlier) != 0 || earlier.sa_handler != SIG_DFL) return;
#ifdef ON_GLIBC
    KERNEL(sigaltstack, &stack, NULL, 0);
#else
    sigaltstack(&stack, NULL);
#endif
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        libc_sigaction(fatal[i], &action, NULL);
}

/* Whether there are any. */
static int read_settings(void) {
    static const char name[] = "LABGRADE_RUN=";
    for (char **variable = libc_environ; variable && *variable; variable++) {
        const char *text = *variable;
        size_t same = 0;
        while (name[same] && text[same] == name[same]) same++;
        if (name[same]) continue;
        for (size_t i = 0; i < sizeof run && text[same + i]; i++)
            ((uint8_t *)&run)[i] = (uint8_t)(text[same + i] - '0');
        return 1;
    }
    return 0;
}

static void share_trace(void) {
    int access = PROT_READ | PROT_WRITE;
#ifdef ON_GLIBC
    long page, seals = F_SEAL_GROW | F_SEAL_SHRINK | F_SEAL_SEAL;
    /* In a program that has started itself again, the descriptor is one of its own. */
    if (KERNEL(fcntl, TRACE_DESCRIPTOR, F_GET_SEALS, 0) != seals) return;
    page = call_kernel(SYS_mmap, 0, sizeof *trace, access, MAP_SHARED, TRACE_DESCRIPTOR);
    if (page > 0) trace = (struct trace *)page;
    KERNEL(close, TRACE_DESCRIPTOR, 0, 0);
#else
    void *page = mmap(NULL, sizeof *trace, access, MAP_SHARED, TRACE_DESCRIPTOR, 0);
    if (page != MAP_FAILED) trace = page;
#endif
}

__attribute__((constructor(101))) static void start(void) {
    static const uint64_t fills[] = {0, 0xfefefefefefefefe, 0x4b4d4f5147494a4c};
    if (read_settings()) share_trace();
    stack_fill = fills[run.fill % 3];
    if (run.mutes_stderr) mute_stderr();
    if (run.unpinned) return;
    /* By line: what was printed before a hang is kept, and a player need not call fflush.
       But a write for each of a million lines would use up a correct program's time. */
    libc_setvbuf(stdout, labgrade_buffers[1], run.prints_much && !run.forks ? _IOFBF : _IOLBF,
                 sizeof *labgrade_buffers);
    flush_on_crash();
}

__attribute__((destructor)) static void end(void) { note_reading(); }
