/* Comes before a file of unit tests. It includes no header, so that the file's own choice of
   feature macros still counts. */
#undef NDEBUG
void labgrade_add(const char *name, void (*test)(void));
void labgrade_stop(const char *why);
int labgrade_notes_taken(void);
void labgrade_conclude(int holds, int line, int first_note);
void labgrade_note(const char *expression, int kind, ...);
int labgrade_strcmp(int line, const char *, const char *, const char *, const char *);

/* An assert that a macro of the file holds has no values to show, but fails like the others. */
#define __assert_fail labgrade_assert_fail

#define LABGRADE_TEST(test, call) \
    static void labgrade_call_##test(void) { call; } \
    __attribute__((constructor(102))) static void labgrade_add_##test(void) { \
        labgrade_add(#test, labgrade_call_##test); }

/* While the file's own main runs, its tests return at once. Either its other checks are the case, or
   it only gives its status for the test that has just run. */
enum { LABGRADE_OTHER_CHECKS = 1, LABGRADE_LAST_WORD };
extern int labgrade_is_in_main;
void labgrade_exit(int status);
void labgrade_add_main(int (*main)(int, char **), int has_last_word);
#define LABGRADE_MAIN(has_last_word) \
    __attribute__((constructor(102))) static void labgrade_add_own_main(void) { \
        labgrade_add_main((int (*)(int, char **))labgrade_main_of_tests, has_last_word); }

#define LABGRADE_ASSERT(line, ...) __extension__({ \
    int labgrade_first = labgrade_notes_taken(); \
    labgrade_conclude((__VA_ARGS__) ? 1 : 0, line, labgrade_first); })

#define LABGRADE_KIND(value) _Generic(value, int: 'i', unsigned: 'I', long: 'l', \
    unsigned long: 'L', long long: 'q', unsigned long long: 'Q', float: 'd', double: 'd', \
    long double: 'D', default: __builtin_classify_type(value) == 5 ? 'p' : 0)

/* The ?: gives a bit-field, a char or an array a type that can be passed on. */
#define LABGRADE_NOTED(text, is_char, ...) __extension__({ \
    __auto_type labgrade_value = 1 ? (__VA_ARGS__) : (__VA_ARGS__); \
    labgrade_note(text, is_char ? 'c' : LABGRADE_KIND(labgrade_value), labgrade_value); \
    labgrade_value; })
#define LABGRADE_VALUE(...) LABGRADE_NOTED(#__VA_ARGS__, 0, __VA_ARGS__)
#define LABGRADE_CHAR(...) LABGRADE_NOTED(#__VA_ARGS__, 1, __VA_ARGS__)
#define LABGRADE_STRCMP(line, a, b) labgrade_strcmp(line, #a, a, #b, b)

/* A course ships tests switched off, for students to switch on one by one. All of them count. */
#define LABGRADE_NOT_IGNORED(...) ((void)0)
