/* Comes after the tests of a framework. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

/* The program may have a strcmp of its own. */
static int labgrade_is_same(const char *one, const char *other) {
    while (*one && *one == *other) one++, other++;
    return *one == *other;
}

/* A test's name may be made in a buffer that is used again. */
static const char *labgrade_copy(const char *text) {
    static char room[1 << 18];
    static size_t used;
    const char *copy = room + used;
    if (used + 512 > sizeof room) return "";
    used += sprintf(room + used, "%.400s", text) + 1;
    return copy;
}

/* With no test chosen, it lists them. Tests of one name are told apart by a number. */
static int labgrade_selects(const char *test) {
    static const char *earlier[4096];
    static size_t count;
    const char *chosen = getenv("LABGRADE_TEST");
    char name[512];
    size_t at, number = 1;
    for (at = 0; at < count; at++) number += labgrade_is_same(earlier[at], test);
    if (count < sizeof earlier / sizeof *earlier) earlier[count++] = labgrade_copy(test);
    sprintf(name, number > 1 ? "%.400s (%d)" : "%.400s", test, (int)number);
    if (!*chosen) return !printf("\nlabgrade-test: %s\n", name);
    return labgrade_is_same(chosen, name);
}

static void labgrade_done(void) { printf("\nlabgrade-done\n"); }

#ifdef LABGRADE_cmocka
#undef _cmocka_run_group_tests
#ifdef __cplusplus
extern "C"
#endif
int _cmocka_run_group_tests(const char *, const struct CMUnitTest *, size_t, CMFixtureFunction,
                            CMFixtureFunction);

int labgrade_cmocka_run(const char *group, const struct CMUnitTest *const tests, const size_t count,
                        CMFixtureFunction before, CMFixtureFunction after) {
    size_t at;
    int failed = 0;
    for (at = 0; at < count; at++) {
        if (!tests[at].name || !labgrade_selects(tests[at].name)) continue;
        failed += _cmocka_run_group_tests(group, tests + at, 1, before, after);
        labgrade_done();
    }
    return failed;
}
#endif

#ifdef LABGRADE_CUnit
#undef CU_add_test
CU_pTest CU_add_test(CU_pSuite, const char *, CU_TestFunc);

CU_pTest labgrade_cunit_add(CU_pSuite suite, const char *name, CU_TestFunc test) {
    static CU_Test left_out;
    return labgrade_selects(name) ? CU_add_test(suite, name, test) : &left_out;
}
#endif

/* Criterion's runner talks to its tests through a socket, which is refused. This stands in for it. */
#ifdef LABGRADE_Criterion
extern struct criterion_test *__start_cr_tst[], *__stop_cr_tst[];
extern struct criterion_suite *__start_cr_sts[] __attribute__((weak));
extern struct criterion_suite *__stop_cr_sts[] __attribute__((weak));
static int labgrade_failures, labgrade_status;

static void labgrade_end(int is_as_expected) {
    if (is_as_expected && !labgrade_failures) labgrade_done();
    fflush(NULL);
}

static void labgrade_on_signal(int number) {
    labgrade_end(number);
    _Exit(labgrade_failures != 0);
}

static void labgrade_on_exit(int status, void *unused) {
    labgrade_on_signal(status == labgrade_status && !unused);
}

static void labgrade_fail(const char *file, unsigned line, const char *message) {
    labgrade_failures++;
    printf("%s:%u: Assertion failed: %s\n", file, line, message ? message : "");
}

void criterion_send_assert(struct criterion_assert_stats *it) {
    if (!it->passed) labgrade_fail(it->file, it->line, it->message);
}

#ifdef CRITERION_NEW_ASSERT_H_
void cri_assert_node_send(const char *file, size_t line, struct cri_assert_node *it) {
    if (!it->pass) labgrade_fail(file, line, it->repr);
}
#endif

void criterion_abort_test(void) { exit(labgrade_failures += 100); }
void criterion_skip_test(const char *why, ...) { exit(why ? 101 : 102); }
void cri_asserts_passed_incr(void) {}
void criterion_internal_test_setup(void) {}
void criterion_internal_test_main(void (*test)(void)) { test(); }
void criterion_internal_test_teardown(void) {}
void cr_log(enum criterion_severity severity, const char *text, ...) { (void)severity, (void)text; }

static struct criterion_test_extra_data *labgrade_suite_of(struct criterion_test *test) {
    static struct criterion_test_extra_data none;
    struct criterion_suite **suite;
    for (suite = __start_cr_sts; suite < __stop_cr_sts; suite++)
        if (*suite && !__builtin_strcmp((*suite)->name, test->category)) return (*suite)->data;
    return &none;
}

int main(void) {
    extern int on_exit(void (*)(int, void *), void *);
    struct criterion_test **test;
    for (test = __start_cr_tst; test < __stop_cr_tst; test++) {
        struct criterion_test_extra_data *own, *suite;
        if (!*test || !labgrade_selects((*test)->data->identifier_)) continue;
        own = (*test)->data, suite = labgrade_suite_of(*test);
        if (own->signal) signal(own->signal, labgrade_on_signal);
        if ((labgrade_status = own->exit_code)) on_exit(labgrade_on_exit, NULL);
        if (suite->init) suite->init();
        if (own->init) own->init();
        (*test)->test();
        if (own->fini) own->fini();
        if (suite->fini) suite->fini();
        labgrade_failures += own->signal || own->exit_code;
        labgrade_end(1);
    }
    return labgrade_failures != 0;
}
#endif
