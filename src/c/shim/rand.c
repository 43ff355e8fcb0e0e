/* The pinned generators, for the shim to include. reference/rand.rs is their twin.
   Each starts as if seeded with 1, as the C standard asks. */

#if defined(LABGRADE_RAND_solaris) || defined(LABGRADE_RAND_msvc)

static unsigned pinned_state = 1;

static void pinned_seed(unsigned seed) { pinned_state = seed; }

static inline int pinned_next(void) {
#if defined(LABGRADE_RAND_solaris)
    pinned_state = pinned_state * 1103515245u + 12345u;
#else
    pinned_state = pinned_state * 214013u + 2531011u;
#endif
    return (int)(pinned_state >> 16 & 32767);
}

#elif defined(LABGRADE_RAND_bsd)

static unsigned pinned_state = 1;

static void pinned_seed(unsigned seed) { pinned_state = seed; }

static inline int pinned_next(void) {
    /* Zero would stay zero for ever. */
    unsigned state = pinned_state ? pinned_state : 123459876u;
    pinned_state = (unsigned)(state * 16807ull % 2147483647u);
    return (int)pinned_state;
}

#elif defined(LABGRADE_RAND_glibc)

/* Each word is the sum of those 3 and 31 before it. A ring of 32 makes the wrap a mask. */
static unsigned pinned_ring[32], pinned_at;
static int pinned_seeded;

static inline unsigned pinned_step(void) {
    unsigned at = pinned_at++;
    return pinned_ring[at % 32] = pinned_ring[(at - 3) % 32] + pinned_ring[(at - 31) % 32];
}

static void pinned_seed(unsigned seed) {
    long long word = seed ? (int)seed : 1;
    unsigned i;
    for (i = 0; i < 31; i++) {
        pinned_ring[i] = (unsigned)word;
        word = word * 16807 % 2147483647;
        if (word < 0) word += 2147483647;
    }
    for (i = 31; i < 34; i++) pinned_ring[i % 32] = pinned_ring[i - 31];
    pinned_at = 34;
    for (i = 0; i < 310; i++) pinned_step();
    pinned_seeded = 1;
}

static inline int pinned_next(void) {
    if (!pinned_seeded) pinned_seed(1);
    return (int)(pinned_step() >> 1);
}

#endif
