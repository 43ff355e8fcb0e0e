/* Records one run of a program that instrument.rs has rewritten. log.rs is the other side.

   The log is a mapped file, so it outlives a crash. It has two halves, which are written in turn,
   and each starts with all that is live: a long run keeps its end.

   Variables are compared with a copy after each step. So a change is seen whoever made it: the
   line itself, a pointer or the C library. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "system.h"
#ifndef ON_GLIBC
#error recording needs glibc
#endif

#define LOG ".labgrade-recording"
#define HALF (1 << 20)
#define MOST_FRAMES 1000
#define MOST_VARIABLES 8192
#define MOST_BYTES_WATCHED 512
#define LONGEST_TEXT 64
#define STEPS_AFTER_THE_MARK 60
/* Work is counted in what takes a few nanoseconds, so that a run stops at the same step anywhere. */
#define MOST_WORK 60000000
enum { RECORD_WORK = 4, SYSTEM_CALL_WORK = 150 };
/* A descriptor that no program comes near. */
enum { LOG_DESCRIPTOR = 202 };

enum { ENTER, LEAVE, STEP, DECLARE, CHANGE, NOTE, DECIDE, PRINTED, BLOCK, FREED, CAUGHT_UP };
enum { RUNNING, PAST_THE_MARK, TOO_LONG, TOO_DEEP };

/* The grader writes the first two fields. */
static struct log {
    /* Recording ends soon after the watched output is longer than this. */
    uint64_t mark;
    /* The file that is watched, or empty for standard output. */
    char file[256];
    uint64_t stop, halves_begun, used[2];
    char text[LONGEST_TEXT], halves[2][HALF];
} *log_;

struct record {
    uint16_t tag, size;
    uint32_t id;
    uint64_t first, second;
};

static struct variable {
    const volatile char *address;
    uint64_t id, size, watched, layout[3];
    char copy[MOST_BYTES_WATCHED];
} *variables;

/* Frame 0 holds the globals. */
static struct frame {
    unsigned entry, site, base, count;
    int may_print;
} frames[MOST_FRAMES] = {{.may_print = 1}};

static int depth, is_opened, steps_left = -1;
static uint64_t work, printed;
static FILE *watched_file;

int64_t labgrade_bytes_printed(void);
LIBC(long, ftell, "_IO_ftell", FILE *);

static void stop(int why) {
    log_->stop = why;
    libc_fflush(NULL);
    KERNEL(exit_group, 0, 0, 0);
}

static void copy(char *to, const volatile char *from, size_t size) {
    while (size--) *to++ = *from++;
}

static void put(int tag, unsigned id, uint64_t first, uint64_t second, const volatile void *bytes, size_t size) {
    uint64_t *used = &log_->used[log_->halves_begun % 2];
    struct record *record = (struct record *)(log_->halves[log_->halves_begun % 2] + *used);
    size_t room = sizeof *record + (size + 7) / 8 * 8;
    if (*used + room > HALF) stop(TOO_LONG);
    *record = (struct record){tag, size, id, first, second};
    copy((char *)(record + 1), bytes, size);
    *used += room;
    work += RECORD_WORK + size / 4;
}

static int is_recording(void) {
    long file, mapped, room, access = PROT_READ | PROT_WRITE;
    if (is_opened) return log_ != NULL;
    is_opened = 1;
    file = KERNEL(openat, AT_FDCWD, LOG, O_RDWR);
    if (file < 0 || KERNEL(ftruncate, file, sizeof *log_, 0) < 0) return 0;
    mapped = call_kernel(SYS_mmap, 0, sizeof *log_, access, MAP_SHARED, file);
    room = call_kernel(SYS_mmap, 0, MOST_VARIABLES * sizeof *variables, access, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    KERNEL(dup3, file, LOG_DESCRIPTOR, O_CLOEXEC);
    KERNEL(close, file, 0, 0);
    if (mapped < 0 || room < 0) return 0;
    log_ = (struct log *)mapped;
    variables = (struct variable *)room;
    put(CAUGHT_UP, 0, 0, 0, NULL, 0);
    return 1;
}

static void put_variable(unsigned place) {
    struct variable *it = &variables[place];
    put(DECLARE, it->id, (uintptr_t)it->address, place, it->layout, sizeof it->layout);
    put(CHANGE, place, 0, it->size, it->copy, it->watched);
}

static void look_at_output(void) {
    int error = errno;
    int64_t length = !*log_->file ? labgrade_bytes_printed() : watched_file ? libc_ftell(watched_file) : -1;
    errno = error;
    work += SYSTEM_CALL_WORK;
    if (length <= (int64_t)printed) return;
    put(PRINTED, 0, printed = length, 0, NULL, 0);
    if (printed > log_->mark && steps_left < 0) steps_left = STEPS_AFTER_THE_MARK;
}

/* Puts down what the step that is ending has done. */
static void settle(void) {
    for (unsigned place = 0; place < frames[depth].base + frames[depth].count; place++) {
        struct variable *it = &variables[place];
        size_t start = 0, end = it->watched;
        work += 1 + end / 4;
        while (start < end && it->copy[start] == it->address[start]) start++;
        if (start == end) continue;
        while (end > start && it->copy[end - 1] == it->address[end - 1]) end--;
        copy(it->copy + start, it->address + start, end - start);
        put(CHANGE, place, start, 0, it->copy + start, end - start);
    }
    if (frames[depth].may_print) look_at_output();
}

static void begin_other_half(void) {
    log_->used[(log_->halves_begun + 1) % 2] = 0;
    log_->halves_begun++;
    for (int frame = 0; frame <= depth; frame++) {
        struct frame *it = &frames[frame];
        if (frame) put(ENTER, it->entry, it->base, 0, NULL, 0);
        for (unsigned place = it->base; place < it->base + it->count; place++)
            if (variables[place].address) put_variable(place);
        if (frame) put(STEP, it->site, it->base + it->count, 0, NULL, 0);
    }
    put(CAUGHT_UP, 0, printed, 0, NULL, 0);
}

/* A longjmp leaves frames without a word. */
static void unwind_to(int frame) {
    for (; depth > frame; depth--) put(LEAVE, 0, 0, 0, NULL, 0);
}

int labgrade_enter(unsigned site) {
    unsigned base = frames[depth].base + frames[depth].count;
    if (!is_recording()) return 0;
    settle();
    if (depth + 1 == MOST_FRAMES) stop(TOO_DEEP);
    frames[++depth] = (struct frame){.entry = site, .site = site, .base = base};
    put(ENTER, site, base, 0, NULL, 0);
    return depth;
}

void labgrade_leave(int *frame) {
    if (!log_) return;
    unwind_to(*frame);
    settle();
    unwind_to(*frame - 1);
}

void labgrade_begin(int frame, unsigned site, unsigned in_scope, int may_print) {
    struct frame *it = &frames[frame];
    if (!log_) return;
    unwind_to(frame);
    settle();
    if (steps_left > 0 && !--steps_left) stop(PAST_THE_MARK);
    if (work > MOST_WORK) stop(TOO_LONG);
    if (log_->used[log_->halves_begun % 2] > HALF / 4 * 3) begin_other_half();
    if (it->count > in_scope) it->count = in_scope;
    it->site = site;
    it->may_print = may_print;
    put(STEP, site, it->base + it->count, 0, NULL, 0);
}

void labgrade_declare(int frame, unsigned slot, unsigned variable, const volatile void *address, int kind,
                      size_t size, size_t row, size_t item) {
    struct frame *owner = &frames[frame];
    struct variable *it;
    if (!is_recording() || frame != depth) return;
    if (!frame) slot = owner->count;
    if (owner->base + slot >= MOST_VARIABLES) stop(TOO_DEEP);
    /* The variables of a `for` come here on each turn. */
    if (slot < owner->count) return;
    /* A jump may have passed over some declarations. */
    while (owner->count <= slot) {
        it = &variables[owner->base + owner->count++];
        it->address = NULL;
        it->watched = 0;
    }
    it->address = address;
    it->id = variable;
    it->size = size;
    it->watched = !kind ? 0 : size < MOST_BYTES_WATCHED ? size : MOST_BYTES_WATCHED;
    it->layout[0] = kind;
    it->layout[1] = row;
    it->layout[2] = item;
    copy(it->copy, address, it->watched);
    put_variable(it - variables);
}

/* The kernel copies it, so that a bad pointer gives an error and not a crash. */
static size_t fetch_text(uintptr_t address) {
    size_t size = 0;
    while (size < LONGEST_TEXT) {
        size_t piece = 4096 - (address + size) % 4096;
        long at = log_->text + size - (char *)log_;
        if (piece > LONGEST_TEXT - size) piece = LONGEST_TEXT - size;
        work += 4 * SYSTEM_CALL_WORK;
        if (call_kernel(SYS_pwrite64, LOG_DESCRIPTOR, address + size, piece, at, 0) != (long)piece) break;
        size += piece;
    }
    return size;
}

/* The lowest bit of a probe says whether a string that it points to is wanted. */
void labgrade_see(unsigned probe, int kind, const volatile void *address, size_t size) {
    uint64_t value = 0;
    if (!log_) return;
    if (size > sizeof value) kind = 0;
    if (kind) copy((char *)&value, address, size);
    put(NOTE, probe / 2, value, kind | size << 8, log_->text, kind == 's' && probe % 2 ? fetch_text(value) : 0);
}

int labgrade_decide(int holds) {
    if (log_) put(DECIDE, 0, holds, 0, NULL, 0);
    return holds;
}

static void *noted_block(void *block, size_t size) {
    if (log_ && block) put(BLOCK, 0, (uintptr_t)block, size, NULL, 0);
    return block;
}

static void note_freed(uintptr_t block) {
    if (log_ && block) put(FREED, 0, block, 0, NULL, 0);
}

void *labgrade_malloc(size_t size) { return noted_block(malloc(size), size); }

void *labgrade_calloc(size_t count, size_t size) { return noted_block(calloc(count, size), count * size); }

void *labgrade_realloc(void *old, size_t size) {
    uintptr_t address = (uintptr_t)old;
    void *block = realloc(old, size);
    if (block) note_freed(address);
    return noted_block(block, size);
}

void labgrade_free(void *block) {
    uintptr_t address = (uintptr_t)block;
    free(block);
    note_freed(address);
}

void *labgrade_fopen(const char *name, const char *mode) {
    FILE *file = fopen(name, mode);
    size_t same = 0;
    if (!log_ || !file || *mode == 'r') return file;
    while (name[same] && name[same] == log_->file[same]) same++;
    if (name[same] == log_->file[same]) watched_file = file;
    return file;
}

int labgrade_fclose(void *file) {
    if (file == watched_file) watched_file = NULL;
    return fclose(file);
}
