// The words for causes that lie in no line: libraries, flags and limits.
#include "core/diagnose/claims.h"

#define LIMIT .fact = FACT_LIMIT_MET, .detail =
#define IN_USE ", and {count:memory} are in use."
#define LOADER KIND_ERROR, FACT_LOADER_ERROR, .title = "loader error"

// clang-format off
const struct claim
    LAYOUTS_DIFFER = {.fact = FACT_LAYOUT_MISMATCH,
        .detail = "{name} is laid out in two ways: it has {size:byte} in {file}, and {count:byte} in {place}, which {remark} the object."},
    MEMBER_MOVED = {.fact = FACT_LAYOUT_MISMATCH,
        .detail = "Its member {expression} lies at offset {offset} in the first, and at {index} in the second."},
    MEMBER_RESIZED = {.fact = FACT_LAYOUT_MISMATCH,
        .detail = "Its member {expression} has {size:byte} in the first, and {count} in the second."},
    MEMBER_IS_EXTRA = {.fact = FACT_LAYOUT_MISMATCH, .detail = "Only the {remark} has the member {expression}."},
    FLAGS_DIFFER = {.fact = FACT_LAYOUT_MISMATCH,
        .detail = "Only the first was compiled with {quote}, and only the second with {name}.|"
                  "Only the first was compiled with {quote}.|Only the second was compiled with {name}."},

    FUNCTION_DEFINED_TWICE = {.fact = FACT_DEFINED_TWICE,
        .detail = "{function} is defined twice, with different code: in {file} and in {place}. The call from {name} went to "
                  "the first."},
    GLOBAL_DEFINED_TWICE = {.fact = FACT_DEFINED_TWICE,
        .detail = "{expression} is defined twice, with different sizes: in {file} and in {place}. The second uses the "
                  "first one's."},
    GLOBAL_HAS_TWO_COPIES = {.fact = FACT_DEFINED_TWICE,
        .detail = "{expression} is defined twice. This code uses the copy in {file}, where the value is zero. In that of "
                  "{place} it is set."},
    GLOBAL_DESTROYED_TWICE = {.fact = FACT_DEFINED_TWICE,
        .detail = "{expression} is being destroyed, and is defined twice: in {file} and in {place}. They share one object, "
                  "and each destroys it."},
    LIBRARY_LOADED_TWICE = {.fact = FACT_DEFINED_TWICE,
        .detail = "Two versions of one library are loaded, and the failure involves both: {file} and {place}."},

    LIBRARY_IS_GONE = {.fact = FACT_UNLOADED,
        .detail = "That address was [{function}, ]in {file}, which dlclose has unloaded."},
    KEY_DESTRUCTOR_IS_GONE = {.fact = FACT_UNLOADED,
        .detail = "It is still the destructor of a key from pthread_key_create, which runs as a thread ends."},
    BUILT_FOR_OTHER_PROCESSOR = {.fact = FACT_OTHER_PROCESSOR,
        .detail = "It belongs to {name}, and {file} was compiled with {quote}.|{file} was compiled with {quote}."},
    OF_EXTENSION = {.detail = "It belongs to {name}."},

    THREAD_NOT_CREATED = {.detail = "A thread[ with a stack of {size:memory}] could not be created."},
    MEMORY_NOT_GIVEN = {.detail = "An allocation[ of {size:memory}] has failed."},
    NO_SUCH_ADDRESSES = {LIMIT "No process can have so much[: as a signed number, the size is {offset}]."},
    ADDRESS_SPACE_IS_LIMITED = {LIMIT "The limit on the address space (ulimit -v) is {size:memory}" IN_USE},
    DATA_IS_LIMITED = {LIMIT "The limit on data (ulimit -d) is {size:memory}" IN_USE},
    MACHINE_IS_TOO_SMALL = {LIMIT "The kernel's limit for one request is the machine's memory and swap, {size:memory}."},
    COMMITMENT_IS_LIMITED = {LIMIT "With vm.overcommit_memory = 2, the machine's limit is {size:memory}" IN_USE},
    MAPPINGS_ARE_LIMITED = {LIMIT "The limit on mappings (vm.max_map_count) is {size}, and the process has {count}."},
    USERS_TASKS_ARE_LIMITED = {LIMIT "The limit on the user's processes and threads (ulimit -u) is {size}, and has been met."},
    GROUPS_TASKS_ARE_LIMITED = {LIMIT
        "The limit on the control group's processes and threads (pids.max) is {size}, and has been met."},
    FILE_SYSTEM_IS_FULL = {KIND_BUS_ERROR, FACT_LIMIT_MET, .title = "file system full",
        "offset {offset} of the mapped file {file} could not be reached: its file system, of {size:memory}, is full"},

    FATAL_MESSAGE = {.fact = FACT_FATAL_MESSAGE, "fatal error", "{quote}"},
    CALLED_WITHOUT_LOCK = {.fact = FACT_WITHOUT_LOCK,
        .detail = "{function} was called without {name}, which this thread does not hold."},
    SELF_JOINED = {.fact = FACT_SELF_JOIN, .detail = "The thread has tried to join itself."},
    CHILD_LACKS_THREADS = {.fact = FACT_THREADS_LEFT_BEHIND,
        .detail = "This is a child of fork, so it has none of its parent's other threads. No other process can "
                  "end this wait."},
    PIPE_IS_BROKEN = {KIND_KILLED, FACT_BROKEN_PIPE, .title = "broken pipe",
        "[{function}|it] wrote to a pipe or socket whose other end has been closed"},

    LIBRARY_IS_MISSING = {LOADER, "the loader cannot find {name}", .detail = "It has searched {remark}."},
    VERSION_IS_MISSING = {LOADER, "{file} lacks version {name}, which {place} needs"},
    SYMBOL_IS_MISSING = {LOADER, "[{file} lacks|no library has] {name}, which {place} needs"},
    FILE_IS_REFUSED = {LOADER, "the loader refuses {file}: {name}"},
    LIBRARY_WAS_FOUND = {.fact = FACT_LOADER_ERROR, .detail = "{file} was found through {remark}."},
    OTHER_COPY_WOULD_DO = {.fact = FACT_LOADER_ERROR,
        .detail = "{file} would do, and comes later on the search path, through {remark}.|"
                  "{file} would do, but is not on that search path."};
// clang-format on
