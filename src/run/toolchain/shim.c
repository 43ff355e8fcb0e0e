/* Linked into every program, so that its runs repeat and its output survives a crash.

   Each public function is weak, so that a program may use the name for something of its own.
   For the same reason the shim calls no function with an everyday name, such as close or raise. */
#define _GNU_SOURCE
#undef _FILE_OFFSET_BITS
#undef _FORTIFY_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/syscall.h>
#endif

#define WEAK __attribute__((weak))
#define TRACE_DESCRIPTOR 3
#define SPARE_DESCRIPTOR 255
#define KEPT_SEEDS 16

/* shim.rs reads this layout. */
static struct trace {
    uint64_t rand_calls, srand_calls, clock_calls;
    uint32_t seeds[KEPT_SEEDS];
    uint8_t read_stdin, opened_file, read_file;
    char missing_file[128];
} unshared, *trace = &unshared;

/* One digit each in LABGRADE_RUN, so that every run has an environment of the same size. */
static int later, live_clock, forks, prints_much;
__attribute__((used)) static uint64_t stack_fill;

/* A copy of the descriptor of the first file opened for reading. It outlives fclose, and shares the offset. */
static int first_file;

static void note_reading(void) {
#ifdef __GLIBC__
    /* A stream gets its mode at the first read, and keeps it when closed. */
    trace->read_stdin |= stdin->_mode != 0;
    if (first_file > 0 && !trace->read_file) trace->read_file = syscall(SYS_lseek, first_file, 0L, SEEK_CUR) > 0;
#endif
}

/* ---- rand ---- */

#ifdef LABGRADE_RAND
#include "rand.c"

static unsigned last_seed = 1;
static int random_has_seed;

static void seed_generators(unsigned seed) {
    if (trace->srand_calls < KEPT_SEEDS) trace->seeds[trace->srand_calls] = seed;
    trace->srand_calls++;
    if (trace->srand_calls <= KEPT_SEEDS) note_reading();
    pinned_seed(seed);
    last_seed = seed;
    random_has_seed = 0;
}

WEAK void srand(unsigned seed) { seed_generators(seed); }

#ifdef __GLIBC__
/* In glibc srand and srandom are one function, so programs that mix the pairs work there. */
WEAK void srandom(unsigned seed) { seed_generators(seed); }

WEAK long random(void) {
    static struct random_data generator;
    static int32_t state[32];
    int32_t drawn;
    if (!random_has_seed) initstate_r(last_seed, (char *)state, sizeof state, &generator);
    random_has_seed = 1;
    random_r(&generator, &drawn);
    return drawn;
}
#endif

WEAK int rand(void) {
    trace->rand_calls++;
    return pinned_next();
}
#endif

/* ---- the clock: it starts at a fixed time, and follows sleeps, and CPU time in coarse ticks ---- */

#define MILLION 1000000
/* More calls than this are a busy wait, which a coarse tick would draw out. */
#define BUSY_CALLS 10000

static int64_t microseconds_slept;

static int real_clock(clockid_t id, struct timespec *now) {
#ifdef __linux__
    return (int)syscall(SYS_clock_gettime, id, now);
#else
    return clock_gettime(id, now);
#endif
}

static int64_t microseconds_run(void) {
    static int64_t reading;
    uint64_t calls = trace->clock_calls++;
    if (calls < BUSY_CALLS || calls % 64 == 0) {
        struct timespec used = {0, 0};
        int64_t tick = calls >= BUSY_CALLS ? 1 : live_clock ? MILLION / 50 : MILLION;
        real_clock(CLOCK_PROCESS_CPUTIME_ID, &used);
        reading = ((int64_t)used.tv_sec * MILLION + used.tv_nsec / 1000) / tick * tick;
    }
    return reading + (later ? 123457 : 0);
}

static int64_t microseconds_now(void) {
    return (int64_t)(later ? 1234567891 : 1109779199) * MILLION + microseconds_run() + microseconds_slept;
}

WEAK time_t time(time_t *out) {
    time_t now = (time_t)(microseconds_now() / MILLION);
    if (out) *out = now;
    return now;
}

WEAK clock_t clock(void) { return (clock_t)microseconds_run(); }

#ifdef __GLIBC__
WEAK int gettimeofday(struct timeval *out, void *zone) {
    int64_t now = microseconds_now();
    (void)zone;
    out->tv_sec = now / MILLION;
    out->tv_usec = now % MILLION;
    return 0;
}

WEAK int clock_gettime(clockid_t id, struct timespec *out) {
    int64_t now;
    /* Threads hand this time to the kernel in timed waits, so for them it has to be the real one. */
    if (forks) return real_clock(id, out);
    now = id == CLOCK_REALTIME ? microseconds_now() : microseconds_run();
    if (id == CLOCK_MONOTONIC || id == CLOCK_MONOTONIC_RAW) now += microseconds_slept;
    out->tv_sec = now / MILLION;
    out->tv_nsec = now % MILLION * 1000;
    return 0;
}

static int sleep_and_advance(const struct timespec *span, struct timespec *left) {
    int64_t until = microseconds_slept;
    int fault = clock_nanosleep(CLOCK_MONOTONIC, 0, span, left);
    if (fault) return errno = fault, -1;
    until += (int64_t)span->tv_sec * MILLION + span->tv_nsec / 1000;
    /* Threads that sleep side by side move the clock once. */
    if (microseconds_slept < until) microseconds_slept = until;
    return 0;
}

WEAK int nanosleep(const struct timespec *span, struct timespec *left) { return sleep_and_advance(span, left); }

WEAK int usleep(useconds_t microseconds) {
    struct timespec span = {microseconds / MILLION, microseconds % MILLION * 1000};
    return sleep_and_advance(&span, NULL);
}

WEAK unsigned sleep(unsigned seconds) {
    struct timespec span = {seconds, 0}, left = span;
    return sleep_and_advance(&span, &left) ? (unsigned)left.tv_sec : 0;
}

/* ---- the process id, which is the other common seed ---- */

static pid_t shown_pid(void) { return forks ? (pid_t)syscall(SYS_getpid) : later ? 5151 : 4242; }

WEAK pid_t getpid(void) { return shown_pid(); }

WEAK int kill(pid_t pid, int number) {
    return (int)syscall(SYS_kill, pid == shown_pid() ? (pid_t)syscall(SYS_getpid) : pid, number);
}

/* ---- files ---- */

static FILE *note_open(const char *name, const char *mode, FILE *file) {
    if (name && mode[0] == 'r') {
        trace->opened_file |= file != NULL;
        if (file && !first_file) first_file = syscall(SYS_fcntl, file->_fileno, F_DUPFD_CLOEXEC, SPARE_DESCRIPTOR);
        if (!file && !trace->missing_file[0])
            snprintf(trace->missing_file, sizeof trace->missing_file, "%s", name);
    }
    return file;
}

WEAK FILE *fopen(const char *name, const char *mode) { return note_open(name, mode, fopen64(name, mode)); }

WEAK FILE *freopen(const char *name, const char *mode, FILE *file) {
    return note_open(name, mode, freopen64(name, mode, file));
}

/* The C library's own looks only in /tmp, which is closed to a contained program. */
WEAK FILE *tmpfile(void) {
    char name[] = "tmpfileXXXXXX";
    int descriptor = mkstemp(name);
    if (descriptor < 0) return NULL;
    syscall(SYS_unlinkat, AT_FDCWD, name, 0);
    return fdopen(descriptor, "w+");
}
#endif

/* ---- variables that are never set, where gcc cannot fill them ---- */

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

/* ---- start and end ---- */

static void flush_and_die(int number) {
    fflush(stdout);
#ifdef __linux__
    syscall(SYS_tgkill, syscall(SYS_getpid), syscall(SYS_gettid), number);
#else
    raise(number);
#endif
}

static void flush_on_crash(void) {
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    static char spare[1 << 16];
    stack_t stack = {.ss_sp = spare, .ss_size = sizeof spare};
    struct sigaction action = {.sa_handler = flush_and_die, .sa_flags = SA_ONSTACK | SA_RESETHAND}, earlier;
    /* A sanitizer has handlers of its own, which are worth more. */
    if (sigaction(SIGSEGV, NULL, &earlier) != 0 || earlier.sa_handler != SIG_DFL) return;
    sigaltstack(&stack, NULL);
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) sigaction(fatal[i], &action, NULL);
}

__attribute__((constructor(101))) static void start(void) {
    static char buffer[1 << 16];
    const char *run = getenv("LABGRADE_RUN");
    if (run) {
        void *page = mmap(NULL, sizeof *trace, PROT_READ | PROT_WRITE, MAP_SHARED, TRACE_DESCRIPTOR, 0);
        if (page != MAP_FAILED) trace = page;
#ifdef __linux__
        syscall(SYS_close, TRACE_DESCRIPTOR);
#endif
        stack_fill = run[0] == '1' ? 0xfefefefefefefefe : run[0] == '2' ? 0x4b4b4b4b4b4b4b4b : 0;
        later = run[1] == '1';
        live_clock = run[2] == '1';
        forks = run[3] == '1';
        prints_much = run[4] == '1';
    }
    /* By line: what was printed before a hang is kept, and a player need not call fflush.
       But a write for each of a million lines would use up a correct program's time. */
    setvbuf(stdout, buffer, prints_much && !forks ? _IOFBF : _IOLBF, sizeof buffer);
    flush_on_crash();
}

__attribute__((destructor)) static void end(void) { note_reading(); }
