/* What the grader tells the shim, and what the shim tells the grader. mod.rs is the other side. */

#define KEPT_SEEDS 16
#define KEPT_READS 400

/* A page that the grader and all of the program's processes share. */
static struct trace {
    /* Written by the supervisor: how much it has taken from standard output's pipe. */
    volatile uint64_t output_taken;
    int64_t first_reading;
    uint64_t all_reads, looks, state;
    uint64_t rand_calls, srand_calls, clock_calls;
    uint32_t seeds[KEPT_SEEDS];
    uint8_t read_stdin, opened_file, read_file, asked_pid;
    char missing_file[128];
    uint32_t read_count;
    struct {
        uint32_t printed, taken;
    } reads[KEPT_READS];
} unshared, *trace = &unshared;

/* One digit each in LABGRADE_RUN, so that every run has an environment of the same size. */
static struct {
    uint8_t fill, epoch, real_clock, unpinned, forks, prints_much, mutes_stderr;
} run;
