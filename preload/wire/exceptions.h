// What libfaultline-errors.so tells the reporter of an exception that has become an error.
#pragma once

#include "preload/wire/records.h"

// The Itanium ABI's header, which lies before a thrown object and ends in the unwinder's own record.
#define CXX_CLASS_GNU 0x474e5543432b2b00  // "GNUCC++"; the last byte is 1 in a rethrown exception_ptr
#define CXX_CLASS_LLVM 0x434c4e47432b2b00 // "CLNGC++"

enum { CXX_GNU_HEADER_SIZE = 80, CXX_LLVM_HEADER_SIZE = 96 };
// From the unwinder's record.
enum {
    CXX_OBJECT_ABOVE = 32,
    CXX_LANDING_PAD_BELOW = 16,
    CXX_HANDLER_COUNT_BELOW = 40,
    CXX_TYPE_BELOW = 80,
    CXX_GNU_PRIMARY_BELOW = 80,
    CXX_LLVM_PRIMARY_BELOW = 88,
};

// Each says what a wire_error's `exception` is.
enum wire_fate {
    WIRE_NO_EXCEPTION,
    WIRE_CAUGHT_BY_TEST,     // the thrown object; a test framework's handler takes it
    WIRE_DEMANGLED_IN_TEST,  // the same; its type is being spelled out, as googletest does for a failed assertion
    WIRE_CAUGHT_BY_MAIN,     // a wire_main_catch
    WIRE_SCRIPT_UNCAUGHT,    // a wire_script_exception
    WIRE_SCRIPT_FAILED_TEST, // the same
};

enum { WIRE_KEPT_PAGES = 48, WIRE_PAGE_BYTES = 4096 };

// The exception is long gone when the program's status is known, so the pages that tell of it are kept.
struct wire_main_catch {
    uint64_t object;
    struct wire_throw thrown;
    uint64_t handler, stack_pointer, frame_pointer; // just after __cxa_begin_catch
    uint64_t page_count;
    struct wire_page {
        uint64_t address;
        uint8_t bytes[WIRE_PAGE_BYTES];
    } pages[WIRE_KEPT_PAGES];
};

enum { WIRE_CHAIN_MAX = 8 };

// The exception, and then each one's cause or context. These are Python objects, and all but the first may be 0.
struct wire_script_exception {
    uint64_t count, group_size; // the latter if it is the first of a group
    struct wire_raised {
        uint64_t exception, traceback, text;
    } chain[WIRE_CHAIN_MAX];
    uint64_t test; // a str
};

enum { WIRE_SCRIPT_DEPTH = 8 };

// The Python frames at a recorded stack, innermost first.
struct wire_script_stack {
    uint64_t count;
    struct wire_script_frame {
        uint64_t code, instruction; // as the frame had them
        uint64_t seal;              // the sum of the code's name, file and line table, which tells it from a later one
    } frames[WIRE_SCRIPT_DEPTH];
};
