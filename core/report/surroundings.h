// What was seen of the libraries, flags and limits around a failure. These are observations like any other.
#pragma once

#include "core/report/facts.h"

// How the code that has the other layout has come by the object.
enum object_role { OBJECT_WAS_MADE, OBJECT_WAS_PASSED, OBJECT_WAS_GIVEN };

// One unit's idea of a type.
struct type_view {
    const char *unit, *own_flags; // those that the other was not compiled with
    uint64_t size;
    struct amount member_offset, member_size; // unknown if it has no such member
};

// A type that the failure is about, and that another unit lays out differently.
struct seen_layout {
    enum witness where;
    const char *type, *member; // the one that the failure is about, or NULL if only the size matters
    struct type_view own, other;
    enum object_role role;
    const char *extra_member; // the first that only one of them has
    bool is_extra_own;
};

enum duplicate_sort { DUPLICATE_FUNCTION, DUPLICATE_GLOBAL, DUPLICATE_COPY, DUPLICATE_DESTROYED, DUPLICATE_LIBRARY };

// Something that two modules define.
struct seen_duplicate {
    enum witness where;
    enum duplicate_sort sort;
    const char *name, *used_module, *other_module, *user;
};

// The faulting address lay in a library that has gone.
struct seen_unloaded {
    enum witness where;
    const char *library, *function;
    bool is_key_destructor;
};

// Of an instruction that the processor lacks.
struct seen_target_flags {
    enum witness where;
    const char *extension, *flags, *unit;
};

enum resource { RESOURCE_THREAD, RESOURCE_MEMORY };

enum limit {
    LIMIT_NONE,
    LIMIT_ADDRESSES, // that the processor has
    LIMIT_ADDRESS_SPACE,
    LIMIT_DATA,
    LIMIT_MACHINE, // its memory and swap
    LIMIT_COMMITMENT,
    LIMIT_MAPPINGS,
    LIMIT_USERS_TASKS,
    LIMIT_GROUPS_TASKS,
};

// A request that has failed.
struct seen_shortage {
    enum witness where;
    enum resource resource;
    struct amount size;
    enum limit limit;
    uint64_t bound, used;
};

// What a runtime was told to say as it ended the program.
struct seen_fatal_message {
    enum witness where;
    const char *text;
};

// An interpreter's function was called by a thread that does not hold its lock.
struct seen_lock_misuse {
    enum witness where;
    const char *lock, *function;
};

enum thread_trouble { THREAD_JOINS_ITSELF, THREADS_LEFT_BEHIND };

struct seen_thread_trouble {
    enum witness where;
    enum thread_trouble sort;
};

enum loader_failure { LOADER_LACKS_LIBRARY, LOADER_LACKS_VERSION, LOADER_LACKS_SYMBOL, LOADER_REFUSES_FILE };

// Why the loader cannot start a program, by its own listing.
struct seen_loader {
    enum witness where;
    enum loader_failure failure;
    const char *name;   // of the library, the version or the symbol; for a file, the loader's reason
    const char *needer; // the program or library that asks for it
    const char *found, *found_through;
    const char *better, *better_through; // a copy with which the listing has no error
    const char *searched;                // for a library that is missing
};
