/* The clock and the process id, which programs seed their generators with.

   Time starts from a fixed moment at the first reading. From there it passes as it would on a
   machine that had nothing else to do. */

#define MILLION 1000000
#define FIRST_SECOND 1109779199

static int64_t start_of_clock(void) {
    return (int64_t)(run.epoch ? 1234567890 + run.epoch : FIRST_SECOND) * MILLION;
}

/* Where the fractions of a second start, which seed some generators. */
static int64_t start_of_cpu_time(void) { return run.epoch * 100003; }

#ifdef ON_GLIBC

LIBC(int, gettimeofday, "__gettimeofday", struct timeval *, void *);

/* So many readings within so much work are a microsecond apart, so that they repeat exactly. */
#define YOUNG_READINGS 1000
#define YOUNG_MICROSECONDS 10000
/* The kernel is asked no more often, so that a program may read the clock in a tight loop. */
#define MICROSECONDS_BETWEEN_SAMPLES 500

/* Microseconds. */
struct times {
    int64_t wall, cpu;
};

static int64_t real_wall(void) {
    struct timeval now;
    libc_gettimeofday(&now, NULL);
    return (int64_t)now.tv_sec * MILLION + now.tv_usec;
}

/* Under a limit on CPU time, the process's clock moves only at the kernel's ticks, unless reading
   the thread's clock has brought it up to date. */
static long read_kernel_clock(clockid_t id, struct timespec *out) {
    if (id == CLOCK_PROCESS_CPUTIME_ID) KERNEL(clock_gettime, CLOCK_THREAD_CPUTIME_ID, out, 0);
    return KERNEL(clock_gettime, id, out, 0);
}

static int64_t real_cpu(void) {
    struct timespec used;
    read_kernel_clock(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (int64_t)used.tv_sec * MILLION + used.tv_nsec / 1000;
}

static int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }

/* What has passed for a lone thread, without its waits for a core. */
static struct times passed_alone(void) {
    static struct times sampled, passed;
    static long waits;
    struct rusage usage;
    struct times now = {real_wall(), 0};
    int64_t wall = now.wall - sampled.wall;
    if (wall >= 0 && wall < MICROSECONDS_BETWEEN_SAMPLES)
        return (struct times){passed.wall + wall, passed.cpu + wall};
    now.cpu = real_cpu();
    KERNEL(getrusage, RUSAGE_SELF, &usage, 0);
    if (sampled.wall) {
        int has_slept = usage.ru_nvcsw != waits;
        passed.cpu += now.cpu - sampled.cpu;
        passed.wall += has_slept ? larger(wall, 0) : now.cpu - sampled.cpu;
    }
    sampled = now;
    waits = usage.ru_nvcsw;
    return passed;
}

static struct times shown_alone(void) {
    static struct times shown;
    static int64_t readings;
    static long waits;
    struct times passed = passed_alone();
    if (readings < YOUNG_READINGS) {
        struct rusage usage;
        KERNEL(getrusage, RUSAGE_SELF, &usage, 0);
        if (!readings) waits = usage.ru_nvcsw;
        if (passed.cpu < YOUNG_MICROSECONDS && usage.ru_nvcsw == waits)
            passed.wall = passed.cpu = readings;
        readings++;
    }
    shown.wall = larger(shown.wall, passed.wall);
    shown.cpu = larger(shown.cpu, passed.cpu);
    return shown;
}

/* What has passed since the first reading, which `first` keeps for all who share it. */
static int64_t since_first(int64_t *first, int64_t now) {
    int64_t earlier = __sync_val_compare_and_swap(first, 0, now);
    return earlier ? now - earlier : 0;
}

static int64_t wall_time(void) {
    int64_t passed;
    trace->clock_calls++;
    if (run.real_clock) return real_wall();
    passed = run.forks ? since_first(&trace->first_reading, real_wall()) : shown_alone().wall;
    return start_of_clock() + start_of_cpu_time() + larger(passed, 0);
}

static int64_t cpu_time(void) {
    static int64_t first;
    static long owner;
    trace->clock_calls++;
    if (run.real_clock) return real_cpu();
    if (!run.forks) return start_of_cpu_time() + shown_alone().cpu;
    /* A child's CPU time starts afresh. */
    if (owner != KERNEL(getpid, 0, 0, 0)) {
        first = 0;
        owner = KERNEL(getpid, 0, 0, 0);
    }
    return start_of_cpu_time() + larger(since_first(&first, real_cpu()), 0);
}

HOOK(int, gettimeofday, struct timeval *out, struct timezone *zone) {
    int64_t now = wall_time();
    if (zone) zone->tz_minuteswest = zone->tz_dsttime = 0;
    if (out) *out = (struct timeval){now / MILLION, now % MILLION};
    return 0;
}

HOOK(int, clock_gettime, clockid_t id, struct timespec *out) {
    int is_cpu = id == CLOCK_PROCESS_CPUTIME_ID || (id == CLOCK_THREAD_CPUTIME_ID && !run.forks);
    int is_date = id == CLOCK_REALTIME || id == CLOCK_REALTIME_COARSE;
    int is_uptime = id == CLOCK_MONOTONIC || id == CLOCK_MONOTONIC_RAW ||
                    id == CLOCK_MONOTONIC_COARSE || id == CLOCK_BOOTTIME;
    int64_t now;
    if (run.real_clock || !(is_cpu || is_date || is_uptime))
        return (int)with_errno(read_kernel_clock(id, out));
    now = is_cpu ? cpu_time() : wall_time();
    if (is_uptime) now -= start_of_clock() - MILLION;
    *out = (struct timespec){now / MILLION, now % MILLION * 1000};
    return 0;
}

HOOK(int, timespec_get, struct timespec *out, int base) {
    /* The bases are the clocks' ids, counted from 1. */
    return base >= 1 && base <= 4 && hook_clock_gettime(base - 1, out) == 0 ? base : 0;
}

/* Relatives compare ids, so where a program may have any, its id is the real one. */
static pid_t shown_pid(void) {
    if (run.forks || run.unpinned) return (pid_t)KERNEL(getpid, 0, 0, 0);
    /* Linux gives no process an id this high, so a call that takes it cannot reach a stranger. */
    return run.epoch ? 5150515 + run.epoch : 4242424;
}

HOOK(pid_t, getpid, void) {
    trace->asked_pid = 1;
    return shown_pid();
}

HOOK(int, kill, pid_t pid, int number) {
    long real = KERNEL(getpid, 0, 0, 0);
    long target = pid == shown_pid() ? real : pid == -shown_pid() ? -real : pid;
    return (int)with_errno(KERNEL(kill, target, number, 0));
}

#else

static int64_t real_time(clockid_t id) {
    struct timespec now;
    clock_gettime(id, &now);
    trace->clock_calls++;
    return (int64_t)now.tv_sec * MILLION + now.tv_nsec / 1000;
}

static int64_t wall_time(void) {
    int64_t now = real_time(CLOCK_REALTIME);
    if (!trace->first_reading) trace->first_reading = now;
    return run.real_clock ? now : start_of_clock() + now - trace->first_reading;
}

static int64_t cpu_time(void) {
    static int64_t first;
    int64_t now = real_time(CLOCK_PROCESS_CPUTIME_ID);
    if (!first || now < first) first = now;
    return run.real_clock ? now : start_of_cpu_time() + now - first;
}

#endif

HOOK(time_t, time, time_t *out) {
    time_t now = (time_t)(wall_time() / MILLION);
    if (out) *out = now;
    return now;
}

HOOK(clock_t, clock, void) { return (clock_t)cpu_time(); }
