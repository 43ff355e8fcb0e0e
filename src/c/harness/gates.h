/* Comes before the tests of a framework. It includes no header, so that the file's own choice of
   feature macros still counts. */
#undef NDEBUG
static int labgrade_selects(const char *test);
static void labgrade_done(void);

#define LABGRADE_GATE_0(start, test, ...) \
    do { if (labgrade_selects(#test)) { start(test, ##__VA_ARGS__); labgrade_done(); } } while (0)
#define LABGRADE_GATE_1(add, group, test, ...) \
    do { if (labgrade_selects(#test)) add(group, test, ##__VA_ARGS__); } while (0)

#define _cmocka_run_group_tests labgrade_cmocka_run
#define CU_add_test labgrade_cunit_add
