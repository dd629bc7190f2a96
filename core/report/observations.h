// What was seen of a failure, as small typed records. Rules make findings of these, and read nothing else.
// Each record starts with where it was seen, and one that was not is all zeros. They are not saved.
#pragma once

#include "core/base/vector.h"
#include "core/report/surroundings.h"

#include <stdint.h>

enum sender {
    SENDER_KERNEL,
    SENDER_ITSELF,
    SENDER_OTHER,
    SENDER_UNKNOWN, // a process, which a log does not name
    SENDER_HANDLER, // of another signal, whose frames a log has dropped
};

struct seen_signal {
    enum witness where;
    const char *name;
    int number, code;
    enum sender sender;
    int sender_pid;
    const char *sender_name, *refused_call;
};

struct seen_children {
    enum witness where;
    uint64_t fatal_signals; // a bit for each that a child has died of, from signal 1
};

enum division { DIVISION_UNKNOWN, DIVISION_BY_ZERO, DIVISION_OVERFLOW };

// The one that got the signal.
struct seen_instruction {
    enum witness where;
    const char *mnemonic;
    enum division division;
    bool is_trap;         // it exists in order to be refused
    bool is_past_end;     // it merely lies after the innermost function, which has run off its end
    bool may_lack_return; // that function is C++, and returns a value
};

enum region { REGION_UNKNOWN, REGION_UNMAPPED, REGION_NO_ACCESS, REGION_READ_ONLY, REGION_CODE, REGION_WRITABLE };

// A bad memory access. `pointer` is what the offset was added to, where the instruction shows it.
struct seen_fault {
    enum witness where;
    enum access access;
    bool has_address, has_pointer, is_misaligned, is_return;
    bool has_run_data;    // constants, which the linker has mapped together with the code
    bool may_be_altered;  // the address, by a failed check of its signature
    bool may_spell_bytes; // values are not hidden
    uint64_t address, pointer;
    enum region region;
    const char *file, *literal; // that lie at the address
    struct amount file_size;
    int64_t offset_in_file;
    enum room { ROOM_UNKNOWN, ROOM_IS_LEFT, ROOM_IS_GONE } room; // in the file's file system
    uint64_t file_system_size;
};

// The fault is at the end of the stack. A log gives no sizes.
struct seen_stack_end {
    enum witness where;
    uint64_t largest_frame, bytes_used;
};

enum failed_check {
    CHECK_UNKNOWN,
    CHECK_ASSERTION,
    CHECK_STACK_CANARY,
    CHECK_FORTIFIED_SIZE,
    // The allocator's, by what can make them fail.
    CHECK_ALLOCATOR, // any, as far as the frames show
    CHECK_FREED_TWICE,
    CHECK_FREED_TWICE_OR_NEXT_HEADER,
    CHECK_POINTER_OR_HEADER,
    CHECK_NEXT_HEADER,
    CHECK_HEAP_STRUCTURE,
};

// The message that a library has left, as its runtime reads it.
struct seen_abort {
    enum witness where;
    enum failed_check check;
    const char *message, *assertion; // "assertion failed: x > 0"
};

struct seen_exception {
    enum witness where;
    const char *type, *text;
    bool is_failure;         // the report is about it, and it is not merely in hand
    bool is_unwinding;       // nothing has caught it yet
    const char *native_type; // of the C++ exception that a binding has made it from
    int error_number;        // of a std::system_error
    uint64_t group_size;     // if it is the first of a group
};

enum life_stage { STAGE_MAIN, STAGE_BEFORE_MAIN, STAGE_EXIT, STAGE_OTHER_THREADS_EXIT };

// What the frames show. The flags are about those of libraries.
struct seen_calls {
    enum witness where;
    const char *callee;    // of the culprit, if the failure lies in a library below it: "vector::at", "strlen"
    const char *innermost; // the function, past any inlined call
    const char *native;    // below a script's line, the function that faulted
    const char *helper;    // the project's own die(), which the culprit called
    int64_t recursion_depth;
    const char *recursing; // its functions
    bool is_recursion_users, is_callee_assert;
    enum failed_check check;
    enum life_stage stage;
    bool has_caller, is_called_by_culprit; // the innermost frame
    bool is_in_allocator, is_freeing, is_in_abort, is_in_terminate, is_throwing;
    bool has_reached_noexcept, is_pure_virtual;
};

// What is wrong with the value that the fault is about.
enum flaw {
    FLAW_UNKNOWN,
    FLAW_ZERO,
    FLAW_NULL_REFERENCE,
    FLAW_WILD,
    FLAW_NUMBER, // it is no pointer at all
    FLAW_NEVER_SET,
    FLAW_TRUNCATED,
    FLAW_EMPTY,
    FLAW_INDEX_OUTSIDE,
    FLAW_FAR_INDEX, // for a plain pointer, whose length is not known
    FLAW_DEAD_OBJECT,
    FLAW_INVALID_CONTAINER,
    FLAW_BLANK,  // an object is all zeros, which its class never is
    FLAW_ABSENT, // an argument has no address
};

struct seen_value {
    enum witness where;
    enum flaw flaw;
    const char *name;
    const char *owner;    // in a log, the library's function that has it
    uint64_t value;       // for a dead object, its vtable pointer
    const char *producer; // the function that returned it
    bool has_producer_given_zero, does_producer_give_pointer;
    const char *outer_name, *outer_function; // what a caller calls the NULL, where the culprit's name says little
    bool is_outer_empty;                     // that is the name of a container, whose element the culprit was given
    const char *index_name;
    struct amount index, count; // unknown if they are hidden
    bool is_index_negative;

    // The fault is in a function that the culprit called.
    const char *conversion; // of the printf or scanf that it was given to
    bool is_scanned, is_null_argument, is_null_stream;
    const char *null_argument_nearby;
    struct amount length; // that it was given, if no object can be so large
};

// A global that the culprit's line uses, and that is all zeros although its class never is.
struct seen_blank_global {
    enum witness where;
    const char *name;
};

// Which address lies in a block of the heap history.
enum block_relation {
    BLOCK_HOLDS_FREED_POINTER,
    BLOCK_HOLDS_FAULT,
    BLOCK_HOLDS_POINTERS_SOURCE,
    BLOCK_STARTS_WITH_POINTER, // the bad pointer is what the allocator has written there
    BLOCK_HOLDS_DANGLING,      // only what a variable that the culprit's line uses leads to
    BLOCK_IS_GUARDED,          // see struct seen_guard
};

struct seen_block {
    enum witness where;
    enum block_relation relation;
    bool is_freed;
    uint64_t address, size;
    int64_t offset;
    bool is_reused;             // the pointer may have been meant for an earlier block at that address
    const char *dangling;       // a variable that the culprit's line uses, and that leads into the freed block
    const char *freeing_method; // of a standard container: "vector::push_back"
};

enum guard_stop { GUARD_AT_ACCESS, GUARD_AT_FREE, GUARD_AT_EXIT };

// The guarded heap has stopped an access to the block in `seen_block`, or has found its padding changed.
struct seen_guard {
    enum witness where;
    enum guard_stop stop;
};

// What the culprit gave to free.
struct seen_freed_pointer {
    enum witness where;
    bool is_foreign; // no allocator can have returned it
};

// What the culprit gave its helper to report.
struct seen_helper_message {
    enum witness where;
    const char *text;
};

enum error_sort { ERROR_OF_CALL, ERROR_UNCAUGHT, ERROR_IN_TEST, ERROR_IN_MAIN, ERROR_NONE };

// One that the program reported itself, or a failing exit.
struct seen_error {
    enum witness where;
    const char *function, *message;
    const char *failed_call, *error_name; // open("a.txt"), and ENOENT
    const char *folder;                   // that the call's path is relative to
    int exit_status;
    enum error_sort sort;            // all but the first are exceptions, and the last is one that was handled after all
    const char *test, *more_message; // what follows the first line of an exception's text
};

struct waiter {
    int tid;
    const char *place, *waits_for, *held_lock; // the last is an interpreter's
};

// A process that is alive, and may be stuck.
struct seen_wait {
    enum witness where;
    double seconds;
    const char *system_call, *free_lock; // the last is an interpreter's
    bool is_for_mutex;
    int deadlocked_threads;
    struct VECTOR_OF(struct waiter) waiters;
};

enum announced {
    ANNOUNCED_ERROR,
    ANNOUNCED_FATAL_ERROR,
    ANNOUNCED_ASSERTION,
    ANNOUNCED_EXCEPTION,
    ANNOUNCED_TIMEOUT,
    ANNOUNCED_ABORT,
    ANNOUNCED_DEATH,
    ANNOUNCED_CORE_DUMP,
    ANNOUNCED_CHECK, // by a sanitizer or valgrind
    ANNOUNCED_LEAK,
    ANNOUNCED_STOP, // in a debugger
    ANNOUNCED_STACK,
    ANNOUNCED_HANDLERS_STACK,
};

// What the writer of a trace says has happened, in its own words, where that is more than a signal.
struct seen_announcement {
    enum witness where;
    enum announced what;
    const char *name; // of the event or the tool: "Go panic", "AddressSanitizer"
    const char *text, *more_text;
    enum access access, rival_access; // the second is another thread's, in a race
    struct amount address, size, rival_size;
    const char *rival;
    bool has_more_leaks;
};

// Where a sanitizer or valgrind places the address.
struct seen_location {
    enum witness where;
    const char *text; // "is located 4 bytes inside of 8-byte region"
    struct amount address;
    const char *variable, *relation, *function; // for a local; the relation is such as "overflows"
};

// One that `run` has no report of, or that the kernel has logged.
struct seen_death {
    enum witness where;
    const char *signal, *obstacle; // what kept the shim from it, if that is known
    bool was_started_unseen, is_report_lost, is_report_damaged;
    struct amount peak_mib; // if it was killed for lack of memory
    bool is_peak_a_bound, is_of_control_group;
};

enum word_owner { WORD_OF_PROGRAM, WORD_OF_BLOCK, WORD_OF_CALL };

// What a watchpoint has seen of the word that the bad value was read from.
struct seen_store {
    enum witness where;
    const char *name, *value;
    bool has_happened, is_zero;
    enum word_owner owner;
};

// Two threads were stopped just past their accesses to one word.
struct seen_race {
    enum witness where;
    const char *name;
    bool is_tied; // the crash is about that word
};

// What the guarded heap has found in another run.
struct seen_memory_error {
    enum witness where;
    enum fact fact;
    enum access access;
    struct amount size, offset;
    bool is_cause;     // its block is from the same allocation stack as one at the crash's damage
    const char *place; // if the report has no origin for it
};

// The bad value was read through a pointer into a part of the stack that no call has any more.
struct seen_dead_frame {
    enum witness where;
    uint64_t address;
};

// What `why` could do here.
struct seen_word {
    enum witness where;
    bool is_watchable; // the word that the bad value was read from
    bool can_rerun;
};

struct observations {
    struct seen_signal signal;
    struct seen_children children;
    struct seen_instruction instruction;
    struct seen_fault fault;
    struct seen_stack_end stack_end;
    struct seen_abort abort;
    struct seen_exception exception;
    struct seen_calls calls;
    struct seen_value value;
    struct seen_blank_global blank_global;
    struct seen_block block;
    struct seen_guard guard;
    struct seen_freed_pointer freed_pointer;
    struct seen_helper_message helper_message;
    struct seen_error error;
    struct seen_wait wait;
    struct seen_announcement announcement;
    struct seen_location location;
    struct seen_death death;
    struct seen_dead_frame dead_frame;
    struct seen_memory_error memory_error;
    struct seen_word word;
    struct seen_store store;
    struct seen_race race;
    struct seen_layout layout;
    struct seen_duplicate duplicate;
    struct seen_unloaded unloaded;
    struct seen_target_flags target_flags;
    struct seen_shortage shortage;
    struct seen_fatal_message fatal_message;
    struct seen_lock_misuse lock_misuse;
    struct seen_thread_trouble thread_trouble;
    struct seen_loader loader;
};
