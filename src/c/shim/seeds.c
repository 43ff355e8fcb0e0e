/* rand and srand, where the rubric pins them. */

#include "rand.c"

static unsigned last_seed = 1;
static int random_has_seed;

static void seed_generators(unsigned seed) {
#ifdef LABGRADE_SEEDS_FROM_CLOCK
    /* However a program mixes the time and its id, it draws what srand(time(NULL)) does. */
    if (trace->clock_calls || trace->asked_pid) seed = FIRST_SECOND;
#endif
    if (trace->srand_calls < KEPT_SEEDS) trace->seeds[trace->srand_calls] = seed;
    trace->srand_calls++;
    if (trace->srand_calls <= KEPT_SEEDS) note_reading();
    pinned_seed(seed);
    last_seed = seed;
    random_has_seed = 0;
}

HOOK(void, srand, unsigned seed) { seed_generators(seed); }

#ifdef ON_GLIBC
/* In glibc srand and srandom are one function, so programs that mix the pairs work there. */
HOOK(void, srandom, unsigned seed) { seed_generators(seed); }

HOOK(long, random, void) {
    static struct random_data generator;
    static int32_t state[32];
    int32_t drawn;
    if (!random_has_seed) initstate_r(last_seed, (char *)state, sizeof state, &generator);
    random_has_seed = 1;
    random_r(&generator, &drawn);
    return drawn;
}
#endif

HOOK(int, rand, void) {
    trace->rand_calls++;
    return pinned_next();
}
