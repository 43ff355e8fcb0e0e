/* Comes after a file of unit tests, and runs one of them as its framework would. */
#undef main
const char labgrade_test_file[] = __FILE__;

#if defined(UNITY_FRAMEWORK_H) && !defined(LABGRADE_HAS_setUp)
__attribute__((weak)) void setUp(void) {}
#endif
#if defined(UNITY_FRAMEWORK_H) && !defined(LABGRADE_HAS_tearDown)
__attribute__((weak)) void tearDown(void) {}
#endif

int labgrade_passes(void (*labgrade_test)(void), const char *labgrade_name) {
#ifdef UNITY_FRAMEWORK_H
    UnityBegin(__FILE__);
    UnityDefaultTestRun(labgrade_test, labgrade_name, 0);
    return !Unity.TestFailures && !Unity.TestIgnores;
#else
#ifdef LABGRADE_HAS_setUp
    setUp();
#endif
    labgrade_test();
#ifdef LABGRADE_HAS_tearDown
    tearDown();
#endif
    return 1;
#endif
}
