// A process to look at: its memory, mappings and threads, whether they come from the shim, ptrace or a core file.
#pragma once

#include "core/arch/architecture.h"
#include "core/base/vector.h"

#include <signal.h>
#include <time.h>

enum { COMMAND_LINE_MAX = 64 << 10, ENVIRONMENT_MAX = 8 << 20 };

struct addresses VECTOR_OF(uint64_t);

struct mapping {
    uint64_t start, end, offset, inode;
    bool readable, writable, executable, shared, deleted;
    const char *path; // NULL if anonymous; "[stack]" and the like for the kernel's
};

struct target_thread {
    int tid;
    const char *name;
    struct registers registers;
    uint64_t thread_pointer;
    int64_t system_call; // the one that it waits in; -1 for none or unknown
    // For a core: the address of its mcontext_t in a signal frame, or else REGISTER_SETS_MAX sets from ptrace.
    uint64_t context;
    const struct register_set *register_sets;
};

// The thread that the shim will let die, and of what. A pass may find that another signal or thread came first.
struct dying_thread {
    int tid, signal;
    const char *name;
    bool may_dump_core; // by the process's limit
};

struct target;

struct target_backend {
    // Fills all of `buffer` or fails. Never called across a page boundary, except to read ahead.
    bool (*read)(struct target *target, uint64_t address, void *buffer, size_t size);
    // A descriptor for the mapping's file, or -1.
    int (*open)(struct target *target, const struct mapping *mapping);
    // The same for a file of its folder in /proc. NULL if it has none.
    int (*open_proc)(struct target *target, const char *name);
};

struct target {
    struct arena *arena;
    const struct target_backend *backend;
    void *state; // the back end's
    struct page_cache *cache;
    struct addresses read_pages; // the first few thousand, some more than once

    int pid;
    const char *executable, *cwd, *start_directory;
    struct strings argv;
    struct strings first_environment; // as the kernel passed it, unless the program has written over that
    bool is_private;                  // no memory contents may be reported
    bool is_live;                     // rather than a core file
    bool is_emulated;                 // by qemu-user
    time_t dump_time;                 // of a core file
    uint64_t process_record;
    struct mappings VECTOR_OF(struct mapping) mappings;            // sorted
    struct target_threads VECTOR_OF(struct target_thread) threads; // the one that the event is about comes first
    siginfo_t signal;                                              // si_signo is 0 if there is none
    struct dying_thread dying_thread;
    enum page_fault page_fault;
    siginfo_t last_trap; // of the first thread, where the shim has seen it
};

struct target *target_create(struct arena *arena, const struct target_backend *backend, void *state);
// Fills all of `buffer` or fails. Any address is safe to pass.
MUST_CHECK bool target_read(struct target *target, uint64_t address, void *buffer, size_t size);
// 0 if unreadable.
uint64_t target_word(struct target *target, uint64_t address);
// At most `limit` bytes of a C string; NULL if not even one can be read.
char *target_string(struct target *target, struct arena *arena, uint64_t address, size_t limit);
// The vector registers in the floating-point state at `address`, or NULL.
const uint8_t *target_vector_registers(struct target *target, uint64_t address);
// With STOPS_REWIND_SYSTEM_CALLS, only the code tells whether a stopped thread was in a call. This needs its memory.
void target_settle_rewound_calls(struct target *target);
// For memory that may have changed.
void target_forget_memory(struct target *target);
const struct mapping *target_mapping(const struct target *target, uint64_t address);
bool target_has_code_at(const struct target *target, uint64_t address);
// Makes two of one of its mappings, and returns the one that starts at `address`. Pointers to others go stale.
struct mapping *target_split_mapping(struct target *target, const struct mapping *mapping, uint64_t address);
// A line of /proc/PID/maps, which is changed.
MUST_CHECK bool mapping_parse(struct arena *arena, char *line, struct mapping *mapping);
// Replaces the mappings with those in the text of a /proc/PID/maps.
void target_set_mappings(struct target *target, char *maps);
// Of strings that each end in a NUL, but perhaps the last.
struct strings target_strings(struct target *target, const char *bytes, size_t size);
// Drops the kernel's " (deleted)", and says whether it was there.
bool path_strip_deleted(char *path);
