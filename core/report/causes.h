// Reports grouped by fingerprint.
#pragma once

#include "core/base/table.h"
#include "core/report/sightings.h"

struct failed_test {
    const char *label;
    int64_t time_ns;
    bool is_command; // the label is a command line
};

// A place that the bad value of a cause has come from.
struct producer_count {
    const char *file, *function;
    int line;
    int64_t count;
};

struct cause {
    struct report *example;
    int64_t count;
    bool known;
    struct failed_tests VECTOR_OF(struct failed_test) tests; // each once
    bool has_more_tests;
    struct VECTOR_OF(struct producer_count) producers; // the commonest first
    struct sightings sightings;
    const char *sightings_text;     // NULL unless it is to be shown
    const char *core_failure;       // as a reporter has told it to `run`
    struct strings exception_types; // each once
    struct strings exits;           // the distinct titles of its exits without a message, which give their statuses
};

// How much of the heap was guarded, in the processes that exited.
struct coverage {
    uint64_t guarded, allocated, unguarded_processes;
};

struct causes {
    struct arena *arena;
    struct cause_list VECTOR_OF(struct cause *) list;
    struct table by_fingerprint;
    struct coverage coverage;
    uint64_t assertions, unreported_exceptions; // failures that are only counted
    bool has_unread;                            // some reports could not be read
    const char *silent_death;                   // why the command died with no report, or NULL
    bool shows_sightings;                       // the reports are from more than this one run
    const char *root; // the repository, or the current directory; paths in results are relative to it
};

// NULL if no report has had this fingerprint yet.
struct cause *causes_find(struct causes *causes, const char *fingerprint);
// Counts a report. If it is the first of its cause it is kept, and must last as long as the causes.
void causes_add(struct causes *causes, struct report *report, int64_t time_ns);
// Forgets those of a kind.
void causes_drop_kind(struct causes *causes, enum kind kind);
void causes_drop(struct causes *causes, const struct cause *cause);
// New causes first, then those with a line of the user's, then by count.
void causes_sort(struct causes *causes);
// Sorts the causes, and their tests by time. Call it once, after the last causes_add.
void causes_finish(struct causes *causes);
size_t causes_count_new(const struct causes *causes);

// "store.cpp:13", or the program's name without a culprit.
const char *cause_place(const struct causes *causes, const struct cause *cause);
// A source file of the report, from the root if it can be found there.
const char *causes_relative(const struct causes *causes, const struct report *report, const char *file);
// The culprit's file from the root, or NULL.
const char *cause_file(const struct causes *causes, const struct cause *cause);
// What holds for all its reports, whole and shortened.
const char *cause_whole_summary(const struct cause *cause);
const char *cause_summary(const struct cause *cause);
// "a, b, c and 4 more"
const char *cause_test_list(struct arena *arena, const struct cause *cause, size_t limit);
// "3x from shop.cpp:25, in total"
const char *cause_producer_line(const struct causes *causes, const struct cause *cause,
                                const struct producer_count *producer);
// "5 crashes, 1 hang, 1 error, 4 causes"
const char *causes_tally(const struct causes *causes);
// NULL unless some block or process was left unguarded.
const char *causes_coverage(const struct causes *causes);
// A sentence about the failures that are only counted, or NULL.
const char *causes_counted(const struct causes *causes);
const char *unreported_exceptions_text(struct arena *arena, uint64_t count);
// One new cause that was seen once, and is no hang or error.
bool causes_are_one_crash(const struct causes *causes);
