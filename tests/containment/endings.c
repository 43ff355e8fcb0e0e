/* Behaves as its input says. Each "endless" loop has an end, well past the test's limits. */
#define _GNU_SOURCE
#include <assert.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define MB (1L << 20)
#define TIMES(count) for (long i = 0; i < (count); i++)
#define ON(name) if (strcmp(behaviour, name) == 0)

static char block[MB], table[500 * MB];
static volatile long counter, zero;

static void spin(void) { TIMES(5000000000) counter++; }
static void *nothing(void *unused) { return unused; }
static void *nap(void *unused) { return sleep(5) ? NULL : unused; }
static void on_signal(int number) { counter += number; }

static int recurse(long depth) {
    volatile char frame[256] = {1};
    return depth > 2000000 ? 0 : recurse(depth + 1) + frame[0];
}

static int file_of(long megabytes) {
    char name[32];
    int file;
    sprintf(name, "file%ld", counter++);
    file = open(name, O_RDWR | O_CREAT, 0600);
    TIMES(megabytes) write(file, block, MB);
    return file;
}

static int unlinked_file_of(long megabytes) {
    int file = file_of(megabytes);
    char name[32];
    sprintf(name, "file%ld", counter - 1);
    unlink(name);
    return file;
}

static void signal_a_child(void) {
    int status;
    pid_t child = fork();
    assert(child >= 0);
    if (child == 0) _exit(sleep(10));
    assert(kill(child, SIGSTOP) == 0);
    while (waitpid(child, &status, WUNTRACED) < 0) {}
    assert(WIFSTOPPED(status) && kill(child, SIGTERM) == 0 && kill(child, SIGCONT) == 0);
    while (waitpid(child, &status, 0) < 0) {}
    assert(WTERMSIG(status) == SIGTERM);
}

int main(void) {
    char behaviour[64];
    pthread_t thread;
    int ends[2];
    if (scanf("%63s", behaviour) != 1) return 1;

    ON("pause") system("pause"), system("cls"), getchar(), getchar();
    ON("reserve") *(char *)malloc(1000 * MB) = table[400 * MB] = 1, usleep(50000);
    ON("large-frame") { volatile char frame[20 * MB]; frame[0] = 0; zero = frame[0]; }
    ON("stderr") TIMES(8) fwrite(block, 1, MB, stderr);
    ON("devices") assert(fopen("/dev/stdin", "r") && fopen("/dev/stderr", "w") && fopen("/dev/null", "w"));
    ON("files") assert(file_of(2) >= 0 && rename("file0", "b") == 0 && remove("b") == 0 && tmpfile());
    ON("handler") signal(SIGINT, on_signal), raise(SIGINT), assert(counter == SIGINT);

    ON("malloc") TIMES(500) memset(malloc(MB), 1, MB);
    ON("malloc-untouched") TIMES(100000) if (!malloc(MB)) return 1;
    ON("malloc-gigabytes") TIMES(100000) if (!malloc(500 * MB)) return 1;
    ON("malloc-doubling") TIMES(60) *(char *)malloc(1L << i) = 1;
    ON("static-array") memset(table, 1, sizeof table);
    ON("memory-then-exit") memset(table, 1, 65 * MB), _exit(0);

    ON("print") TIMES(10000000) puts("and again");
    ON("large-file") file_of(100);
    ON("large-file-unsignalled") signal(SIGXFSZ, SIG_IGN), file_of(100);
    ON("many-files") TIMES(100) file_of(1);
    ON("sparse-files") TIMES(4) ftruncate(file_of(0), 10 * MB);
    ON("unlinked-files") { TIMES(8) unlinked_file_of(8); sleep(5); }
    ON("mapped-files") {
        TIMES(8) ends[0] = unlinked_file_of(8), mmap(NULL, 1, PROT_READ, MAP_SHARED, ends[0], 0), close(ends[0]);
        sleep(5);
    }
    ON("unlistable-folder") mkdir("box", 0300), chdir("box"), file_of(10), file_of(10);

    ON("null") *(volatile int *)zero = 1;
    ON("recursion") recurse(0);
    ON("assert") assert(zero);
    ON("kills-itself") raise(SIGKILL);
    ON("spin") spin();
    ON("sleep") sleep(20);
    ON("stops-itself") raise(SIGSTOP);

    ON("threads") TIMES(50) assert(!pthread_create(&thread, NULL, nothing, NULL)), pthread_join(thread, NULL);
    ON("signals") {
        sigaction(SIGCHLD, &(struct sigaction){.sa_handler = on_signal}, NULL);
        TIMES(20) signal_a_child();
    }
    ON("pipe") {
        pipe(ends);
        if (fork() == 0) _exit(write(ends[1], "x", 1));
        assert(read(ends[0], block, 1) == 1);
    }
    ON("shared-pages") {
        memset(table, 1, 30 * MB);
        TIMES(3) if (fork() == 0) _exit(usleep(100000));
        TIMES(3) wait(NULL);
    }
    ON("child-answers") if (fork() != 0) return 0;
    ON("fork-bomb") { TIMES(7) fork(); sleep(5); }
    ON("thread-bomb") TIMES(100) pthread_create(&thread, NULL, nap, NULL);
    ON("children-malloc") { TIMES(2) fork(); memset(table, 1, 30 * MB), sleep(5); }
    ON("child-spins") { if (fork() == 0) spin(); wait(NULL); }

    puts("ok");
    return 0;
}
