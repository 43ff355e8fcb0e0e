/* Comes before each source of a recorded program. It includes no header, so that the source's own
   choice of feature macros still counts. */
#ifndef LABGRADE_NOTE
int labgrade_enter(unsigned site);
void labgrade_leave(int *frame);
void labgrade_begin(int frame, unsigned site, unsigned in_scope, int may_print);
void labgrade_declare(int frame, unsigned slot, unsigned variable, const volatile void *address, int kind,
                      __SIZE_TYPE__ size, __SIZE_TYPE__ row, __SIZE_TYPE__ item);
void labgrade_see(unsigned probe, int kind, const volatile void *address, __SIZE_TYPE__ size);
int labgrade_decide(int holds);
void *labgrade_malloc(__SIZE_TYPE__);
void *labgrade_calloc(__SIZE_TYPE__, __SIZE_TYPE__);
void *labgrade_realloc(void *, __SIZE_TYPE__);
void labgrade_free(void *);
void *labgrade_fopen(const char *, const char *);
int labgrade_fclose(void *);

/* As `Kind` in value.rs. */
#define LABGRADE_KIND_OF(value) _Generic((value), char: 'c', signed char: 'i', short: 'i', int: 'i', \
    long: 'i', long long: 'i', _Bool: 'u', unsigned char: 'u', unsigned short: 'u', unsigned: 'u', \
    unsigned long: 'u', unsigned long long: 'u', float: 'f', double: 'f', char *: 's', \
    const char *: 's', default: __builtin_classify_type(value) == 5 ? 'p' : 0)

/* A typedef may hide an array, which would pass for a pointer. */
#define LABGRADE_KIND_AT(place) \
    (__builtin_types_compatible_p(__typeof__(place), __typeof__(((void)0, place))) ? LABGRADE_KIND_OF(place) : 0)

#define LABGRADE_ENTER(site) int labgrade_frame __attribute__((cleanup(labgrade_leave))) = labgrade_enter(site)

#define LABGRADE_DECLARE(frame, slot, variable, whole, row, item) \
    labgrade_declare(frame, slot, variable, &whole, LABGRADE_KIND_AT(item), sizeof(whole), sizeof(row), sizeof(item))

/* The comma makes a value of an array or a bit-field. */
#define LABGRADE_NOTE(probe, ...) __extension__({ \
    __auto_type labgrade_seen = ((void)0, (__VA_ARGS__)); \
    labgrade_see(probe, LABGRADE_KIND_OF(labgrade_seen), &labgrade_seen, sizeof labgrade_seen); \
    labgrade_seen; })

/* For what `+=` or `++` reads before it writes. */
#define LABGRADE_PLACE(probe, ...) (*__extension__({ \
    __auto_type labgrade_place = &(__VA_ARGS__); \
    labgrade_see(probe, LABGRADE_KIND_OF(*labgrade_place), labgrade_place, sizeof *labgrade_place); \
    labgrade_place; }))

#define LABGRADE_RESULT(probe, ...) __extension__({ \
    labgrade_result_type labgrade_result = (__VA_ARGS__); \
    LABGRADE_NOTE(probe, labgrade_result); })
#endif
