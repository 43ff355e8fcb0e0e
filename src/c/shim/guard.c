/* Under a TA's command, keeps the student's program from the results and from the script. */

#include <sys/stat.h>

#define CREATE_RULESET 444
#define RESTRICT_SELF 446
#define MAKE_BLOCK_DEVICES (1 << 11)
#define SCOPE_SIGNALS 2

/* The rest of `text`, if it starts with `start`. */
static const char *after(const char *text, const char *start) {
    while (*start && *text == *start) text++, start++;
    return *start ? NULL : text;
}

static const char *setting(char **variables, const char *name) {
    const char *value = NULL;
    for (; variables && *variables && !value; variables++) value = after(*variables, name);
    return value;
}

static uint64_t number_in(const char *text) {
    uint64_t number = 0;
    for (; text && *text; text++) number = 10 * number + (uint64_t)(*text - '0');
    return number;
}

static int is_pipe(long descriptor, uint64_t inode) {
    struct stat file;
    return KERNEL(fstat, descriptor, &file, 0) == 0 && S_ISFIFO(file.st_mode) && file.st_ino == inode;
}

static void leave_results(uint64_t inode) {
    long null = KERNEL(openat, AT_FDCWD, "/dev/null", O_WRONLY);
    long other = is_pipe(STDERR_FILENO, inode) ? null : STDERR_FILENO;
    for (long descriptor = 0; descriptor < 1024; descriptor++)
        if (is_pipe(descriptor, inode)) KERNEL(dup3, other, descriptor, 0);
    KERNEL(close, null, 0, 0);
}

/* From a Landlock domain of its own, it can neither signal the script nor open its descriptors. */
static void leave_script(void) {
    uint64_t newer[] = {0, 0, SCOPE_SIGNALS}, older = MAKE_BLOCK_DEVICES;
    long rules = call_kernel(CREATE_RULESET, (long)newer, sizeof newer, 0, 0, 0);
    if (rules < 0) rules = call_kernel(CREATE_RULESET, (long)&older, sizeof older, 0, 0, 0);
    if (rules < 0) return;
    call_kernel(RESTRICT_SELF, rules, 0, 0, 0, 0);
    KERNEL(close, rules, 0, 0);
}

static void guard(int count, char **words, char **variables) {
    const char *guarded = setting(variables, "LABGRADE_PROGRAM="), *name, *rest;
    uint64_t seconds = number_in(setting(variables, "LABGRADE_SECONDS="));
    uint64_t limit[] = {seconds, seconds + 1};
    if (!guarded || count < 1) return;
    for (name = rest = words[0]; *rest; rest++)
        if (*rest == '/') name = rest + 1;
    rest = after(name, guarded);
    if (!rest || *rest) return;
    if (setting(variables, "LABGRADE_REPORTS=")) leave_results(number_in(setting(variables, "LABGRADE_OUTPUT=")));
    leave_script();
    call_kernel(SYS_prlimit64, 0, RLIMIT_CPU, (long)limit, 0, 0);
}
