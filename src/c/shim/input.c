/* Notes how much a program has printed whenever it goes on to read standard input, which is how a
   prompt is told from an answer. Each hook passes its call on unchanged. */

/* Looking takes a system call, so a program that reads a great deal is watched only at first. */
#define MOST_READS_WATCHED 2048
/* The supervisor's word for `output_taken` while it reads from the pipe. */
#define BEING_TAKEN UINT64_MAX
#define MOST_WAITS_FOR_SUPERVISOR 100000

static unsigned reads_watched;
static char is_trial;

/* What the supervisor has taken, what is in the pipe, and what is in the buffer. -1 if unknown. */
static int64_t bytes_printed(void) {
    int64_t buffered = stdout->_IO_write_ptr - stdout->_IO_write_base;
    if (is_trial) return KERNEL(lseek, STDOUT_FILENO, 0, SEEK_CUR) + buffered;
    for (int waits = 0; waits < MOST_WAITS_FOR_SUPERVISOR; waits++) {
        uint64_t taken = trace->output_taken;
        int in_pipe;
        if (KERNEL(ioctl, STDOUT_FILENO, FIONREAD, &in_pipe) < 0) break;
        if (taken != BEING_TAKEN && taken == trace->output_taken)
            return taken + in_pipe + buffered;
        KERNEL(sched_yield, 0, 0, 0);
    }
    return -1;
}

/* For the recorder, and for trials. */
int64_t labgrade_bytes_printed(void) { return bytes_printed(); }

/* A trial prints to a file, and has a trace of its own. */
void labgrade_begin_trial(int watches_reads) {
    is_trial = 1;
    trace = &unshared;
    if (!watches_reads) reads_watched = MOST_READS_WATCHED;
}

/* Gives the size of the part that is in use. */
size_t labgrade_trace_of_trial(const void **start) {
    *start = &unshared;
    return (char *)&unshared.reads[unshared.read_count % (KEPT_READS + 1)] - (char *)&unshared;
}

static void watch_read(void) {
    uint32_t count = trace->read_count;
    int64_t printed, fetched;
    reads_watched++;
    if (count >= KEPT_READS || (printed = bytes_printed()) < 0) return;
    if (count && trace->reads[count - 1].printed == printed) return;
    if ((fetched = KERNEL(lseek, STDIN_FILENO, 0, SEEK_CUR)) < 0) return;
    trace->reads[count].printed = (uint32_t)printed;
    trace->reads[count].taken = (uint32_t)(fetched - (stdin->_IO_read_end - stdin->_IO_read_ptr));
    trace->read_count = count + 1;
}

LIBC_OR_SANITIZER(ssize_t, read, "__read", int, void *, size_t);
#include "stuck.c"

static FILE *reading(FILE *file) {
    if (file == stdin) note_read();
    if (reads_watched < MOST_READS_WATCHED && file && file->_fileno == STDIN_FILENO) watch_read();
    return file;
}

/* glibc has a family of scanf functions for each standard that changed them. */
#define SCANF_FAMILY(prefix, scan)                                                               \
    HOOK(int, prefix##scanf, const char *format, ...) {                                          \
        va_list rest;                                                                            \
        va_start(rest, format);                                                                  \
        int count = scan(reading(stdin), format, rest);                                          \
        va_end(rest);                                                                            \
        return count;                                                                            \
    }                                                                                            \
    HOOK(int, prefix##fscanf, FILE *file, const char *format, ...) {                             \
        va_list rest;                                                                            \
        va_start(rest, format);                                                                  \
        int count = scan(reading(file), format, rest);                                           \
        va_end(rest);                                                                            \
        return count;                                                                            \
    }

LIBC_OR_SANITIZER(int, vfscanf, "__vfscanf", FILE *, const char *, va_list);
SCANF_FAMILY(, CHECKED(vfscanf))
LIBC(int, vfscanf_c99, "__isoc99_vfscanf", FILE *, const char *, va_list);
SCANF_FAMILY(__isoc99_, libc_vfscanf_c99)
#if __GLIBC_PREREQ(2, 38)
LIBC(int, vfscanf_c23, "__isoc23_vfscanf", FILE *, const char *, va_list);
SCANF_FAMILY(__isoc23_, libc_vfscanf_c23)
#endif

LIBC(int, getc, "_IO_getc", FILE *);
HOOK(int, getchar, void) { return libc_getc(reading(stdin)); }
HOOK(int, getc, FILE *file) { return libc_getc(reading(file)); }
HOOK(int, fgetc, FILE *file) { return libc_getc(reading(file)); }

LIBC_OR_SANITIZER(char *, fgets, "_IO_fgets", char *, int, FILE *);
HOOK(char *, fgets, char *line, int size, FILE *file) {
    return CHECKED(fgets)(line, size, reading(file));
}

LIBC(char *, gets, "_IO_gets", char *);
HOOK(char *, gets, char *line) {
    reading(stdin);
    return libc_gets(line);
}

LIBC_OR_SANITIZER(ssize_t, getdelim, "__getdelim", char **, size_t *, int, FILE *);
HOOK(ssize_t, getline, char **line, size_t *size, FILE *file) {
    return CHECKED(getdelim)(line, size, '\n', reading(file));
}

LIBC_OR_SANITIZER(size_t, fread, "_IO_fread", void *, size_t, size_t, FILE *);
HOOK(size_t, fread, void *items, size_t size, size_t count, FILE *file) {
    return CHECKED(fread)(items, size, count, reading(file));
}

HOOK(ssize_t, read, int descriptor, void *bytes, size_t size) {
    if (descriptor == STDIN_FILENO && reads_watched < MOST_READS_WATCHED) watch_read();
    return CHECKED(read)(descriptor, bytes, size);
}
