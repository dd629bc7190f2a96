// What the shim records in the program's memory for the reporter to read, live or from a core.
// Pointers are uint64_t, and a reader must take every field for possibly corrupt.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define WIRE_PROCESS_SYMBOL "faultline_process"

enum {
    WIRE_STACK_MAX = 64,
    WIRE_SHORT_STACK = 32,
    WIRE_THROW_SLOTS = 256,
    WIRE_THROW_TEXT_BYTES = 48,
    WIRE_NAME_MAX = 1024,
    WIRE_INPUTS_MAX = 1024,
    WIRE_CLOSING_SLOTS = 32,
    WIRE_PATH_BYTES = 256,
    WIRE_BUILD_ID_BYTES = 40,
};

// The root of everything else.
struct wire_process {
    uint64_t magic;
    uint32_t version, arguments_size;
    uint64_t arguments; // NUL-separated, as they were at load
    uint64_t start_directory;
    uint64_t environment;  // address of `environ`
    int64_t thread_offset; // from a thread pointer to its wire_thread
    uint64_t throws;       // WIRE_THROW_SLOTS of wire_throw
    uint64_t objects;      // a wire_object_table
    uint64_t exclusions;   // wire_link chain of framework paths
    uint64_t heap;         // a wire_heap
    uint32_t sanitizer_findings, sanitizer_is_ending;
    uint64_t modules_epoch; // changes when a library is unloaded
    // Under `faultline run`: a bit for each signal that a child has died of, and whose children they were.
    uint64_t child_signals;
    int64_t child_signals_pid;
    uint64_t guard;         // a wire_guard
    uint64_t closings;      // WIRE_CLOSING_SLOTS of wire_closing
    uint64_t failed_thread; // a wire_failed_thread
};

// A stack's last entry may be this plus the address of a wire_script_stack.
#define WIRE_SCRIPT_MARK (UINT64_C(1) << 63)

// Return addresses, innermost first.
struct wire_stack {
    uint64_t count;
    uint64_t addresses[];
};

struct wire_short_stack {
    uint64_t count;
    uint64_t addresses[WIRE_SHORT_STACK];
};

enum wire_link_type { WIRE_LINK_PLAIN, WIRE_LINK_TRANSFORM, WIRE_LINK_SOURCE_FILE };

// One entry of an immutable push/pop stack. Its text follows.
struct wire_link {
    uint64_t parent;
    uint64_t subject; // a context's wire_stack, or an address in the file that a SOURCE_FILE link names
    uint64_t type;
};

enum wire_chain { WIRE_SCOPES, WIRE_CONTEXTS, WIRE_FILTERS, WIRE_SOURCE_MAPS, WIRE_CHAIN_COUNT };

struct wire_origin {
    uint64_t stack;
    uint64_t chains[WIRE_CHAIN_COUNT];
};

// An origin in force on a thread. Its name follows.
struct wire_push {
    uint64_t parent, origin;
    uint64_t stack; // where it was pushed
};

struct wire_thread {
    uint64_t creation; // a wire_short_stack
    uint64_t chains[WIRE_CHAIN_COUNT];
    uint64_t push;
    uint64_t unbalanced_pops;
    uint64_t freeing; // the block being given back to the allocator right now
    uint64_t start;   // the function that the thread was created to run, or 0
    uint64_t number;  // from 1, in the order of their first use of the heap
};

struct wire_throw {
    uint64_t serial; // 0 while being written
    uint64_t object, type;
    struct wire_short_stack stack;
    char text[WIRE_THROW_TEXT_BYTES]; // under a script, the start of what() if the type says where that is
};

// A library that dlclose may have unloaded.
struct wire_closing {
    uint64_t serial;     // 0 while being written
    uint64_t start, end; // of its code and constants
    char path[WIRE_PATH_BYTES];
    uint64_t build_id_size;
    uint8_t build_id[WIRE_BUILD_ID_BYTES];
    struct wire_short_stack stack;
};

// The last thread that could not be created, unless another has been since.
struct wire_failed_thread {
    uint64_t creator; // its thread pointer
    uint64_t stack_size;
    struct wire_short_stack stack;
};

// A named object. Its type, name and inputs follow, each ending in NUL.
struct wire_object {
    uint64_t bucket_next, newer, older;
    uint64_t origin;
    uint64_t text_size;
};

struct wire_object_table {
    uint64_t buckets, bucket_count; // a power of two
    uint64_t oldest, newest, count;
};

static inline uint64_t wire_object_hash(const char *type, const char *name)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (; *type; type++)
        hash = (hash ^ (uint8_t)*type) * 0x100000001b3;
    for (; *name; name++)
        hash = (hash ^ (uint8_t)*name) * 0x100000001b3;
    return hash ^ (hash >> 32);
}

// The heap history is a cache indexed by address: a new block may evict an old one's entry.
// Large blocks have a small table of their own, which a reader can scan whole.
enum { WIRE_SMALL_BLOCK_SLOTS = 1 << 20, WIRE_LARGE_BLOCK_SLOTS = 1 << 14, WIRE_LARGE_BLOCK = 4096 };

#define WIRE_STACK_MASK ((UINT64_C(1) << 48) - 1)
#define WIRE_SIZE_MAX 0x7fffffffU

struct wire_block {
    uint64_t address;
    // Two wire_stacks, each with the number of its thread. `freed` is 0 while the block lives.
    uint64_t allocated : 48, allocated_by : 16, freed : 48, freed_by : 16;
    uint32_t size : 31;
    uint32_t is_reused : 1; // the address has had an owner that was allocated elsewhere
    uint32_t serial;
};

struct wire_heap {
    struct wire_block small[WIRE_SMALL_BLOCK_SLOTS];
    struct wire_block large[WIRE_LARGE_BLOCK_SLOTS];
};

// Neighbouring blocks get neighbouring slots, so the table is as cache-friendly as the heap itself.
static inline size_t wire_small_slot(uint64_t address)
{
    return ((address >> 4) + (address >> 24) * 0x9e3779b1) % WIRE_SMALL_BLOCK_SLOTS;
}

static inline size_t wire_large_slot(uint64_t address)
{
    return (address * 0x9e3779b97f4a7c15 >> 32) % WIRE_LARGE_BLOCK_SLOTS;
}

enum wire_error_flag {
    WIRE_ERRORS_ARE_CAPPED = 1,
    WIRE_STACK_IS_SHARED = 2, // as by many lines of a script, so it says nothing of the next error
    WIRE_IS_NO_ERROR = 4,
    WIRE_IS_PAST_CAP = 8,   // its cause is new, and got no report
    WIRE_IS_DELIVERED = 16, // although its cause is known
};

struct wire_error {
    uint64_t function;    // name of the call that signalled it
    uint64_t message;     // or 0
    uint64_t failed_call; // name of the file call that explains it, or 0
    uint64_t failed_path;
    int32_t error_number;     // whose text was printed after the message; for an exit, errno
    int32_t exit_status;      // 0 if the program goes on
    uint64_t fate, exception; // see wire_fate
    // The identities of the causes that this process has reported. The answer is three parts, a line each:
    // these flags, in decimal; the identity of this cause, in hex; and a receipt for a recount.
    uint64_t known_causes, known_cause_count;
};
