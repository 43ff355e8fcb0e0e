/* What a program does with files, and where its temporary files and its own errors go. */

/* Far above those that a program counts on getting. */
#define SPARE_DESCRIPTOR 1000

/* A copy of the descriptor of the first file opened for reading. It outlives fclose, and shares
   the offset. */
static long first_file;

static void note_reading(void) {
    /* A stream gets its mode at the first read, and keeps it when closed. */
    trace->read_stdin |= stdin && stdin->_mode != 0;
    if (first_file > 0 && !trace->read_file)
        trace->read_file = KERNEL(lseek, first_file, 0, SEEK_CUR) > 0;
}

static FILE *note_open(const char *name, const char *mode, FILE *file) {
    if (!name || mode[0] != 'r') return file;
    trace->opened_file |= file != NULL;
    /* The copy would keep a lock or a pipe open that a relative waits for. */
    if (file && !first_file && !run.forks && !run.unpinned)
        first_file = KERNEL(fcntl, file->_fileno, F_DUPFD_CLOEXEC, SPARE_DESCRIPTOR);
    /* Unwatched, it is not accused of ignoring the file. */
    if (file && first_file <= 0) trace->read_file = 1;
    if (!file && !trace->missing_file[0])
        for (size_t i = 0; i + 1 < sizeof trace->missing_file && name[i]; i++)
            trace->missing_file[i] = name[i];
    return file;
}

LIBC_OR_SANITIZER(FILE *, fopen, "_IO_fopen", const char *, const char *);
HOOK(FILE *, fopen, const char *name, const char *mode) {
    return note_open(name, mode, CHECKED(fopen)(name, mode));
}
HOOK(FILE *, fopen64, const char *name, const char *mode) {
    return note_open(name, mode, CHECKED(fopen)(name, mode));
}

HOOK(FILE *, freopen, const char *name, const char *mode, FILE *file) {
    /* What it reads from here on is not the case's standard input. */
    if (name && file == stdin) reads_watched = MOST_READS_WATCHED;
    return note_open(name, mode, freopen64(name, mode, file));
}

/* The C library's own looks only in /tmp, which is closed to a contained program. */
LIBC(FILE *, fdopen, "_IO_fdopen", int, const char *);
static FILE *unlinked_file(char *name, size_t length) {
    long descriptor;
    do {
        long flags = O_RDWR | O_CREAT | O_EXCL;
        descriptor = call_kernel(SYS_openat, AT_FDCWD, (long)name, flags, 0600, 0);
    } while (descriptor == -EEXIST && name[length - 1]++ < 'z');
    if (with_errno(descriptor) < 0) return NULL;
    KERNEL(unlinkat, AT_FDCWD, name, 0);
    return libc_fdopen((int)descriptor, "w+");
}
static FILE *temporary_file(void) {
    char here[] = ".tmpfile-a", in_tmp[] = "/tmp/.tmpfile-a";
    FILE *file = unlinked_file(here, sizeof here - 1);
    /* The program may have left its folder. */
    return file ? file : unlinked_file(in_tmp, sizeof in_tmp - 1);
}
HOOK(FILE *, tmpfile, void) { return temporary_file(); }
HOOK(FILE *, tmpfile64, void) { return temporary_file(); }

/* A sanitizer writes to descriptor 2 by itself. With the program's own words sent elsewhere, all
   that arrives there is its report. */
static int muted_stderr = STDERR_FILENO;

static void mute_stderr(void) {
    /* A script would swallow the report, and may read the program's own errors. */
    const char *report = setting(libc_environ, "LABGRADE_FAULTS=");
    long file = call_kernel(SYS_openat, AT_FDCWD, (long)(report ? report : "/dev/null"),
                            O_WRONLY | (report ? O_CREAT | O_APPEND : 0), 0600, 0);
    long spare = KERNEL(fcntl, report ? STDERR_FILENO : file, F_DUPFD, SPARE_DESCRIPTOR);
    if (report) KERNEL(dup3, file, STDERR_FILENO, 0);
    KERNEL(close, file, 0, 0);
    if (spare >= 0) stderr->_fileno = muted_stderr = (int)spare;
}

static int unless_muted(int descriptor) {
    return descriptor == STDERR_FILENO ? muted_stderr : descriptor;
}

LIBC_OR_SANITIZER(ssize_t, write, "__write", int, const void *, size_t);
HOOK(ssize_t, write, int descriptor, const void *bytes, size_t size) {
    return CHECKED(write)(unless_muted(descriptor), bytes, size);
}

LIBC(int, vdprintf, "__vdprintf_chk", int, int, const char *, va_list);
HOOK(int, dprintf, int descriptor, const char *format, ...) {
    va_list rest;
    va_start(rest, format);
    int count = libc_vdprintf(unless_muted(descriptor), 0, format, rest);
    va_end(rest);
    return count;
}
