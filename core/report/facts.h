// What code may decide by, and the word for each in saved reports and config files. The words are released.
// An _OTHER stands for a word from a later release, which the report keeps beside it.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A number that may be unknown.
struct amount {
    int64_t value;
    bool is_known;
};

#define KNOWN(value) ((struct amount){(int64_t)(value), true})

// Where something was observed.
enum witness { SEEN_NOWHERE, SEEN_LIVE, SEEN_IN_CORE, SEEN_IN_LOG, SEEN_IN_RERUN };

enum access { ACCESS_UNKNOWN, ACCESS_READ, ACCESS_WRITE, ACCESS_JUMP };

enum kind {
    KIND_OTHER,
    KIND_NULL_DEREFERENCE,
    KIND_NULL_CALL,
    KIND_BAD_ADDRESS,
    KIND_BAD_JUMP,
    KIND_READ_ONLY_WRITE,
    KIND_STACK_OVERFLOW,
    KIND_BUS_ERROR,
    KIND_HEAP_CORRUPTION,
    KIND_BUFFER_OVERFLOW,
    KIND_ASSERTION,
    KIND_UNCAUGHT_EXCEPTION,
    KIND_ABORT,
    KIND_DIVISION_BY_ZERO,
    KIND_ARITHMETIC,
    KIND_ILLEGAL_INSTRUCTION,
    KIND_TRAP,
    KIND_BAD_SYSCALL,
    KIND_KILLED,
    KIND_SANITIZER,
    KIND_ERROR,
    KIND_HANG,
    KIND_DEADLOCK,
    KIND_UNREPORTED,
    KIND_CRASH,
    KIND_USE_AFTER_FREE,
    KIND_OUT_OF_BOUNDS,
};

// What an origin is the origin of.
enum role {
    ROLE_OTHER,
    ROLE_THREAD_CREATED,
    ROLE_THROWN,
    ROLE_ALLOCATED,
    ROLE_FREED,
    ROLE_DEFINED,
    ROLE_INPUT,
    ROLE_PRODUCED,
    ROLE_CHAINED,
    ROLE_TRACED, // a library has recorded that the failing work came from there
    ROLE_UNLOADED,
    ROLE_CHECKED, // the word that another thread then changed
    ROLE_SHARING, // another thread is in a method of the same object
    ROLE_STORED,  // this and those after it are all about memory
    ROLE_READ,
    ROLE_FREED_AGAIN,
    ROLE_RACED,
    // Of an address that has had several owners, where it is not known which was meant.
    ROLE_LAST_ALLOCATED,
    ROLE_LAST_FREED,
};

// What a step of the trail did with the value.
enum how {
    HOW_OTHER,
    HOW_USED,
    HOW_PASSED,
    HOW_ASSIGNED,
    HOW_RETURNED,
    HOW_LOADED,
    HOW_CONSTANT,
};

enum value_state {
    STATE_OTHER,
    STATE_KNOWN,
    STATE_OPTIMIZED_OUT,
    STATE_UNREADABLE,
    STATE_UNINITIALIZED,
    STATE_PERHAPS_UNINITIALIZED,
    STATE_MASKED,
};

enum note_kind {
    NOTE_GENERAL,
    NOTE_MISSING_LINES, // why a module has no lines
    NOTE_STAND_IN,
    NOTE_SKIPPED_STEP, // a step crashed its worker, or ran out of time
    NOTE_KERNEL_CORE,  // where that goes
};

// What a finding says beyond the kind. Hints select on these.
enum fact {
    FACT_NONE,
    FACT_MEMORY_FAULT,
    FACT_NULL_STREAM,
    FACT_NULL_FROM_GETENV,
    FACT_NULL_FROM_OPENING,
    FACT_NULL_FROM_ALLOCATION,
    FACT_NULL_FROM_SEARCH,
    FACT_MAP_FAILED,
    FACT_MISALIGNED,
    FACT_LITERAL_WRITE,
    FACT_LARGE_FRAME,
    FACT_PAST_END_OF_FILE,
    FACT_HEAP_DAMAGED,
    FACT_DOUBLE_FREE,
    FACT_INVALID_FREE,
    FACT_STACK_SMASHED,
    FACT_FORTIFIED_OVERFLOW,
    FACT_PURE_VIRTUAL_CALL,
    FACT_TERMINATE_CALLED,
    FACT_NOEXCEPT_REACHED,
    FACT_NEVER_SET,
    FACT_TRUNCATED_POINTER,
    FACT_DEAD_OBJECT,
    FACT_BEFORE_MAIN,
    FACT_DURING_EXIT,
    FACT_NOT_CONSTRUCTED,
    FACT_ERASED,
    FACT_REALLOCATED,
    FACT_MISSING_RETURN,
    FACT_DOUBLE_FREE_OR_DAMAGE,
    FACT_INVALID_FREE_OR_DAMAGE,
    FACT_USE_AFTER_FREE,
    FACT_OUT_OF_BOUNDS,
    FACT_DATA_RACE,
    FACT_WAITING,
    FACT_STORED,
    FACT_DEAD_FRAME,
    FACT_NULL_FROM_CAST,
    FACT_ABSENT_ARGUMENT,
    FACT_BLANK_OBJECT,
    FACT_LAYOUT_MISMATCH,
    FACT_DEFINED_TWICE,
    FACT_UNLOADED,
    FACT_OTHER_PROCESSOR,
    FACT_LIMIT_MET,
    FACT_WITHOUT_LOCK,
    FACT_FATAL_MESSAGE,
    FACT_SELF_JOIN,
    FACT_THREADS_LEFT_BEHIND,
    FACT_BROKEN_PIPE,
    FACT_LOADER_ERROR,
};

// The words of an enum, by its values.
struct vocabulary {
    const char *const *words;
    size_t count;
};

extern const struct vocabulary kind_vocabulary, role_vocabulary, how_vocabulary, state_vocabulary, note_vocabulary,
    fact_vocabulary, witness_vocabulary, access_vocabulary;

// The value of a word, or -1.
int vocabulary_find(const struct vocabulary *vocabulary, const char *word);
