/* Has one run of a program take the edits that its environment names. It serves where a script, a
   validator or a framework starts the program, so that runtime.c cannot. */
#include <signal.h>
#include <stdlib.h>

#define MOST_PLACES 4096

unsigned labgrade_choices[MOST_PLACES], labgrade_hits[MOST_PLACES];
static unsigned long steps_left = -1;

/* LABGRADE_EDITS holds the most steps, and then each site with its way. */
__attribute__((constructor(101))) static void choose(void) {
    char *text = getenv("LABGRADE_EDITS");
    if (!text) return;
    steps_left = strtoul(text, &text, 10);
    while (*text) {
        unsigned long site = strtoul(text, &text, 10);
        labgrade_choices[site % MOST_PLACES] = (unsigned)strtoul(text, &text, 10);
    }
}

void labgrade_step(void) {
    if (!steps_left--) raise(SIGXCPU);
}

int labgrade_printed(unsigned print, int result) {
    (void)print;
    return result;
}
