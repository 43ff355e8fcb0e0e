/* Linked into a program that runs under the TA's tests. It writes how the test went to the file
   REPORT, which report.rs reads. It is C89, since the lab's flags apply to it. */
#define _GNU_SOURCE
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define MOST_TESTS 4096
#define MOST_NOTES 32
#define LONGEST_STRING 200

static char report_path[4096];

/* A test may change its folder. */
__attribute__((constructor(102))) static void start(void) {
    char folder[4000];
    sprintf(report_path, "%s/%s", getcwd(folder, sizeof folder) ? folder : ".", REPORT);
}

static FILE *report(void) {
    FILE *file = fopen(report_path, "w");
    return file ? file : stderr;
}

static void give_up(void) {
    fflush(NULL);
    _Exit(1);
}

/* Stands for a function that the program lacks, or for a test that does not compile with it. */
void labgrade_stop(const char *why) {
    fputs(why, report());
    give_up();
}

#ifdef PASSED
extern const char labgrade_test_file[];
int labgrade_passes(void (*test)(void), const char *name);

static struct { const char *name; void (*run)(void); } tests[MOST_TESTS];
static int test_count;

/* The values met in the assertions that are being worked out. */
static __thread struct { const char *expression; char value[LONGEST_STRING + 8]; } notes[MOST_NOTES];
static __thread int note_count;

/* The program may have a strcmp of its own, and it may be wrong. */
static int order(const char *a, const char *b) {
    while (*a && *a == *b) a++, b++;
    return (unsigned char)*a - (unsigned char)*b;
}

void labgrade_add(const char *name, void (*test)(void)) {
    if (test_count == MOST_TESTS) return;
    tests[test_count].name = name;
    tests[test_count++].run = test;
}

int labgrade_notes_taken(void) { return note_count; }

static char *new_note(const char *expression) {
    int at = note_count < MOST_NOTES ? note_count++ : MOST_NOTES - 1;
    notes[at].expression = expression;
    return notes[at].value;
}

static void write_real(char *text, double value) {
    sprintf(text, "%.15g", value);
    if (strtod(text, NULL) != value) sprintf(text, "%.17g", value);
}

static void write_char(char *text, int value) {
    sprintf(text, value >= ' ' && value <= '~' ? "'%c'" : "%d", value);
}

void labgrade_note(const char *expression, int kind, ...) {
    char *text;
    va_list value;
    if (!kind) return;
    text = new_note(expression);
    va_start(value, kind);
    switch (kind) {
    case 'c': write_char(text, va_arg(value, int)); break;
    case 'i': sprintf(text, "%d", va_arg(value, int)); break;
    case 'I': sprintf(text, "%u", va_arg(value, unsigned)); break;
    case 'l': sprintf(text, "%ld", va_arg(value, long)); break;
    case 'L': sprintf(text, "%lu", va_arg(value, unsigned long)); break;
    case 'q': sprintf(text, "%lld", va_arg(value, long long)); break;
    case 'Q': sprintf(text, "%llu", va_arg(value, unsigned long long)); break;
    case 'd': write_real(text, va_arg(value, double)); break;
    case 'D': sprintf(text, "%.18Lg", va_arg(value, long double)); break;
    default: sprintf(text, va_arg(value, void *) ? "not NULL" : "NULL");
    }
    va_end(value);
}

void labgrade_conclude(int holds, int line, int first_note) {
    if (!holds) {
        FILE *file = report();
        int at;
        fprintf(file, "failed %d", line);
        for (at = first_note; at < note_count; at++)
            fprintf(file, "%c%s is %s", 0, notes[at].expression, notes[at].value);
        give_up();
    }
    note_count = first_note;
}

static void note_string(const char *expression, const char *value) {
    char *text;
    if (*expression == '"') return;
    text = new_note(expression);
    if (!value) sprintf(text, "NULL");
    else if (sprintf(text, "\"%.*s\"", LONGEST_STRING, value) == LONGEST_STRING + 2)
        sprintf(text + LONGEST_STRING + 2, "...");
}

int labgrade_strcmp(int line, const char *a_is, const char *a, const char *b_is, const char *b) {
    int first_note = note_count;
    note_string(a_is, a);
    note_string(b_is, b);
    if (!a || !b) labgrade_conclude(0, line, first_note);
    return order(a, b);
}

void labgrade_assert_fail(const char *claim, const char *file, unsigned line, const char *in) {
    if (!order(file, labgrade_test_file)) labgrade_conclude(0, (int)line, note_count);
    fprintf(stderr, "%s:%u: %s: Assertion `%s' failed.\n", file, line, in, claim);
    abort();
}

/* As in prelude.h. */
enum { OTHER_CHECKS = 1, LAST_WORD };
int labgrade_is_in_main;
static int (*own_main)(int, char **), main_has_last_word;

void labgrade_add_main(int (*main)(int, char **), int has_last_word) {
    own_main = main;
    main_has_last_word = has_last_word;
}

/* The file's calls of exit come here, and the program's do not. */
void labgrade_exit(int status) {
    if (labgrade_is_in_main) {
        FILE *file = report();
        fputs(status ? "failed" : PASSED, file);
        fclose(file);
    }
    exit(status);
}

static void end_in_own_main(int purpose, char **words) {
    labgrade_is_in_main = purpose;
    words[1] = NULL;
    labgrade_exit(own_main(1, words));
}

int main(int count, char **words) {
    int at;
    if (count == 2 && own_main && !order(words[1], "main")) end_in_own_main(OTHER_CHECKS, words);
    for (at = 0; count == 2 && at < test_count; at++) {
        if (order(tests[at].name, words[1])) continue;
        if (!labgrade_passes(tests[at].run, words[1])) labgrade_stop("failed");
        if (main_has_last_word) end_in_own_main(LAST_WORD, words);
        fputs(PASSED, report());
        return 0;
    }
    labgrade_stop("absent");
    return 1;
}
#endif
