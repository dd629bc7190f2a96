// Where each version of CPython keeps what Faultline reads. A test checks these against each version's own headers.
#pragma once

#include <stdint.h>

// clang-format off
// An entry is the record that each call of the interpreter from C leaves on the C stack, up to 3.12.
#define PYTHON_FIELDS(X) \
    X(RUNTIME_INTERPRETERS) X(INTERPRETER_NEXT) X(INTERPRETER_THREADS) X(INTERPRETER_GIL) X(GIL_HOLDER) X(GIL_LOCKED) \
    X(THREAD_NEXT) X(THREAD_ID) X(THREAD_FRAME) X(THREAD_ENTRY) X(ENTRY_PREVIOUS) X(ENTRY_FRAME) \
    X(FRAME_PREVIOUS) X(FRAME_CODE) X(FRAME_INSTRUCTION) X(FRAME_LOCALS) X(FRAME_GLOBALS) X(FRAME_IS_ENTRY) \
    X(FRAME_OWNER) X(FRAME_COPY_INDEX) X(OBJECT_HEAD_SIZE) X(OBJECT_TYPE) \
    X(CODE_FILE) X(CODE_NAME) X(CODE_LINES) X(CODE_FIRST_LINE) X(CODE_LOCAL_NAMES) X(CODE_LOCAL_KINDS) \
    X(CODE_CELL_NAMES) X(CODE_FREE_NAMES) X(CODE_INSTRUCTIONS) X(CODE_COPIES) X(CODE_FLAGS) X(CODE_ARGUMENT_COUNT) \
    X(CODE_KEYWORD_COUNT) X(CODE_CONSTANTS) X(TUPLE_ITEMS) X(ASCII_CHARACTERS) X(COMPACT_CHARACTERS)
// clang-format on

#define PYTHON_FIELD_NAME(name) name,
enum python_field { PYTHON_FIELDS(PYTHON_FIELD_NAME) PYTHON_FIELD_COUNT, FIRST_FIELD_IN_OBJECTS = CODE_FILE };

enum { PYTHON_CALL_OPCODES_MAX = 64 };
// From this `owner` up, a frame runs no code. It lies on the C stack, and marks an entry into the interpreter.
enum { PYTHON_OWNER_OF_MARKS = 3 };

struct python_version {
    int minor;
    // Offsets in a build with the GIL. From 3.13 the runtime starts with a table of its own, and a negative number says
    // where in that the offset is.
    int16_t layout[PYTHON_FIELD_COUNT];
    uint8_t
        call_opcodes[PYTHON_CALL_OPCODES_MAX]; // those that call what the source calls, then zeros; none before 3.11
};

// NULL for an unknown version.
const struct python_version *python_version(int minor);
int python_oldest_minor(void);
int python_newest_minor(void);
