// What a producer learnt for the passes to interpret. It is not saved: a saved report holds their conclusions.
#pragma once

#include "core/base/vector.h"

#include <stdint.h>

enum access { ACCESS_UNKNOWN, ACCESS_READ, ACCESS_WRITE, ACCESS_JUMP };
enum region { REGION_UNKNOWN, REGION_UNMAPPED, REGION_NO_ACCESS, REGION_READ_ONLY, REGION_CODE, REGION_WRITABLE };
enum division { DIVISION_UNKNOWN, DIVISION_BY_ZERO, DIVISION_OVERFLOW };
enum event { EVENT_SIGNAL, EVENT_ERROR, EVENT_HANG, EVENT_DIAGNOSED };
// What printed a trace that was read from text, where that matters afterwards.
enum tool { TOOL_OTHER, TOOL_SANITIZER, TOOL_LEAK_SANITIZER, TOOL_UBSAN, TOOL_STACK_PRINTER };
// Which address lies in a block of the heap history.
enum block_relation {
    BLOCK_HOLDS_FREED_POINTER,
    BLOCK_HOLDS_FAULT,
    BLOCK_HOLDS_POINTERS_SOURCE,
    BLOCK_STARTS_WITH_POINTER, // the bad pointer is what the allocator has written there
    BLOCK_HOLDS_DANGLING,      // only what a variable on the culprit's line leads to
};

// What is wrong with the value that the report's expression names.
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
};

struct bad_value {
    enum flaw flaw;
    uint64_t value;       // for a dead object, its vtable pointer
    const char *producer; // the function that returned it
    const char *index_name;
    int64_t index;
    bool is_index_secret;
    uint64_t count;
    const char *conversion; // of the printf or scanf that it was given to
    bool is_scanned;
};

struct evidence {
    enum event event;
    enum tool tool;
    uint64_t facts; // a bit for each enum fact
    int signal, code;
    int sender;
    bool is_from_outside;
    const char *sender_name;
    bool knows_children;    // so that `child_signals` can be trusted
    uint64_t child_signals; // a bit for each that a child has died of, from signal 1
    const char *system_call;
    const char *instruction;   // its mnemonic
    bool is_trap_instruction;  // one that exists in order to be refused
    bool may_lack_return;      // the innermost function is C++, and returns a value
    bool has_run_off_end;      // of the innermost function; the signal came from whatever lies after it
    bool has_run_data;         // constants, which the linker has mapped together with the code
    const char *unconstructed; // a global on the culprit's line

    // A bad memory access. `pointer` is what the offset was added to, where the instruction shows it.
    enum access access;
    bool has_address, has_pointer, is_misaligned, is_return;
    bool address_may_be_altered; // by a failed check of its signature
    uint64_t address, pointer;
    enum region region;
    const char *mapped_file, *text_at_address;
    int64_t mapped_file_size, offset_in_file;

    bool is_stack_exhausted;
    uint64_t largest_frame, stack_used;
    enum division division;
    struct bad_value bad_value;

    // The fault is in a function that the culprit called.
    bool has_null_argument, is_null_stream;
    const char *null_argument_nearby;
    const char *faulting_function; // under Python

    bool is_terminating; // because nothing caught the exception
    const char *exception_text;
    const char *helper_message; // what the culprit gave the project's own die() to report

    bool has_block, block_is_freed;
    enum block_relation block_relation;
    uint64_t block_size;
    int64_t block_offset;
    uint64_t block_address;
    const char *dangling; // a variable on the culprit's line that leads into the freed block

    const char *error_function, *failed_call, *failed_path;
    int error_number, exit_status;

    double hang_seconds;
    int deadlocked_threads;
    bool is_gil_free;
    bool has_unmarked_handler; // a log lists a signal handler's frames, but not where they end
    bool has_stand_in;         // no frame is the user's by the rules
    bool hides_values;         // by the settings, or because the process is private
    bool hides_source;         // the reporter may be able to read files that its user may not
    struct strings excluded_paths, source_maps;
};
