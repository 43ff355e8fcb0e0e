/* What each program of this folder starts with, unless it has a main of its own. */
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

#define SHOW(value) printf("%s = %ld\n", #value, (long)(value))
#define TEXT(value) printf("%s\n", value)
/* Ends the program as a careful student would. */
#define MUST(works) ((works) ? (void)0 : (perror(#works), exit(1)))

static char line[256];
static int ends[2], status;
static volatile sig_atomic_t caught;

static void on_signal(int number) { caught = number; }

/* A new file with this text, open at its start. */
static int file_with(const char *name, const char *text) {
    int file = open(name, O_RDWR | O_CREAT | O_TRUNC, 0600);
    MUST(pwrite(file, text, strlen(text), 0) >= 0);
    return file;
}

static long milliseconds(clockid_t id) {
    struct timespec now;
    clock_gettime(id, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static struct timespec after(clockid_t id, long wait) {
    long then = milliseconds(id) + wait;
    return (struct timespec){then / 1000, then % 1000 * 1000000};
}

/* Whether the statement takes at least so many milliseconds. */
#define LASTS(least, statement)                                       \
    do {                                                              \
        long before = milliseconds(CLOCK_MONOTONIC);                  \
        statement;                                                    \
        SHOW(milliseconds(CLOCK_MONOTONIC) - before >= (least));      \
    } while (0)
