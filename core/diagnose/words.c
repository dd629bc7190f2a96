// The one place where findings get their words.
#include "core/diagnose/claims.h"

#define ACCESS "[{function} faulted on {article} ]{access} at {address}"
#define INDEX "[{name}, which is {index},|index {index}|{name}|the index]"
#define VALUE "[{expression}|the value]"
#define REFUSED "the allocator refused this pointer[: {quote}]"
#define INTO_BLOCK "{offset} bytes into a block of {size:byte}"
#define RAISED "[{name}|an exception][: {quote}]"
#define AFTER "[ after {seconds} s]"
#define NO_REPORT "no report could be made"
#define TRAP "reached a trap: __builtin_trap, a failed check, or code that the compiler knows to be undefined"
#define IN_EXIT ", which runs exit handlers and destroys global objects."

// clang-format off
// It has a remark, which is empty, only if it is the cause.
#define CAUGHT(what, more) \
    "{remark}The cause, caught by a guarded heap in another run, is " what more ".|" \
    "In another run, a guarded heap caught " what "[ at {place}]" more ". It is not known to be this crash's cause."

const struct claim
    // Signals and instructions.
    SIGNAL_FROM_OUTSIDE = {KIND_KILLED, .title = "signal from another process",
        "[process {id}|a process outside this PID namespace][ ({quote})] sent {name}; no line of this program "
        "is to blame"},
    SIGNAL_FROM_A_PROCESS = {KIND_KILLED, .title = "signal", "a process sent {name}"},
    SIGNAL_RAISED = {KIND_ABORT, .title = "signal raised", "the program sent itself {name}"},
    SIGNAL_FROM_KERNEL = {KIND_KILLED, .title = "signal", "the kernel sent {name}"},
    SIGNAL_ENDED_IT = {KIND_KILLED, .title = "signal", "{name} ended the program"},
    HANDLER_ABORTED = {KIND_ABORT, .title = "aborted", "a signal arrived here, and its handler aborted"},
    ABORT_ARRIVED = {KIND_ABORT, .title = "aborted", "SIGABRT arrived here"},
    RAN_OFF_END = {KIND_BAD_JUMP, .title = "ran off a function's end",
        "[{function}|a function] ran off its end: a function that must not return has ended, or code marked "
        "unreachable "
        "was reached"},
    RETURN_MISSING = {KIND_BAD_JUMP, FACT_MISSING_RETURN, .title = "ran off a function's end",
        "[{function}|a function] ran off its end: a return statement is missing, or code marked unreachable "
        "was reached"},
    INTEGER_DIVIDED_BY_ZERO = {KIND_DIVISION_BY_ZERO, .title = "division by zero",
        "{expression} is zero|an integer was divided by zero"},
    DIVISION_OVERFLOWED = {KIND_ARITHMETIC, .title = "division overflow",
        "the most negative integer was divided by -1 (INT_MIN / -1), which overflows"},
    FLOAT_DIVIDED_BY_ZERO = {KIND_DIVISION_BY_ZERO, .title = "floating-point trap",
        "floating-point division by zero, with that trap enabled"},
    FLOAT_TRAPPED = {KIND_ARITHMETIC, .title = "floating-point trap", "floating-point {name}, with that trap enabled"},
    ARITHMETIC_FAILED = {KIND_ARITHMETIC, .title = "arithmetic error", "a division or other arithmetic failed"},
    TRAP_REACHED = {KIND_TRAP, .title = "trap instruction", TRAP},
    TRAP_OR_MISSING_RETURN = {KIND_TRAP, .title = "trap instruction", TRAP ", such as a missing return statement"},
    BREAKPOINT_REACHED = {KIND_TRAP, .title = "breakpoint", "reached a breakpoint with no debugger attached"},
    INSTRUCTION_REFUSED = {KIND_ILLEGAL_INSTRUCTION, .title = "illegal instruction",
        "this processor does not run the instruction {name}|the processor refused an instruction"},
    NO_INSTRUCTION = {KIND_ILLEGAL_INSTRUCTION, .title = "illegal instruction",
        "the processor met bytes that are no instruction"},
    SYSTEM_CALL_REFUSED = {KIND_BAD_SYSCALL, .title = "system call refused",
        "the seccomp filter refused the system call [{name}|made here]"},

    // Bad accesses.
    MEMORY_FAULTED = {.fact = FACT_MEMORY_FAULT, .record = "The processor refused {article} {access}[ at {address}]."},
    PAST_END_OF_FILE = {KIND_BUS_ERROR, FACT_PAST_END_OF_FILE, .title = "mapped file too short",
        "{access} at offset {offset}, past the end of the mapped file {file}, which has {size:byte}"},
    BUS_ERROR = {KIND_BUS_ERROR, .title = "bus error",
        "offset {offset} of the mapped file {file} could not be reached: it was cut short, or its disk is "
        "full or failing|"
        "[" ACCESS "|an access to memory], which the kernel could not supply"},
    RETURN_OVERWRITTEN = {KIND_BAD_JUMP, .title = "bad return address",
        "returned to {address}: the return address was overwritten"},
    DATA_RAN = {KIND_BAD_JUMP, .title = "bad jump", "jump into data, not code, which ran as far as {address}"},
    NULL_CALLED = {KIND_NULL_CALL, .title = "null function pointer call",
        "{expression} is NULL|called a NULL function pointer"},
    NULL_CALLED_BELOW = {KIND_NULL_CALL, .title = "null function pointer call",
        "a NULL function pointer was called below this line"},
    NULL_JUMPED_TO = {KIND_NULL_CALL, .title = "null function pointer call",
        "jump to NULL, from a place that is not logged"},
    BAD_JUMP = {KIND_BAD_JUMP, .title = "bad jump",
        "jump to {address}, {remark}|jump to an address that holds no code"},
    PROTECTION_FAULT = {KIND_BAD_ADDRESS, .title = "protection fault", "the processor refused the instruction {name}"},
    ACCESS_FAILED = {KIND_BAD_ADDRESS, .title = "invalid access", "an access to memory failed"},
    ACCESS_NOT_LOGGED = {KIND_BAD_ADDRESS, .title = "invalid {access}",
        "a {access} failed, at an address that is not logged"},
    FRAME_TOO_LARGE = {KIND_STACK_OVERFLOW, FACT_LARGE_FRAME, .title = "stack overflow",
        "one frame of {size:byte} is too large for the stack"},
    STACK_RAN_OUT = {KIND_STACK_OVERFLOW, .title = "stack overflow",
        "{function} ran out of stack in a recursion {count:call} deep|"
        "the stack ran out in a recursion {count:call} deep[, through {name}]|"
        "the stack ran out after {size:byte}|the fault is at the stack pointer"},
    MISALIGNED = {KIND_BAD_ADDRESS, FACT_MISALIGNED, .title = "misaligned access",
        ACCESS ", which is misaligned[ for {name}]"},
    NULL_ARGUMENT = {KIND_NULL_DEREFERENCE, .title = "null pointer {access}", "{function} faulted on a NULL argument",
        .detail = "{expression} is NULL."},
    NULL_STREAM = {.fact = FACT_NULL_STREAM, .detail = "[{expression}|It] is a NULL FILE pointer."},
    NULL_ACCESSED = {KIND_NULL_DEREFERENCE, .title = "null pointer {access}",
        "{expression} is NULL|{function} faulted on a NULL pointer|{access} through a NULL pointer[, at "
        "offset {offset}]"},
    NEAR_NULL_ACCESSED = {KIND_NULL_DEREFERENCE, .title = "null pointer {access}",
        ACCESS ": NULL plus an offset, or a small number used as a pointer"},
    LITERAL_WRITTEN = {KIND_READ_ONLY_WRITE, FACT_LITERAL_WRITE, .title = "write to read-only memory",
        "[{function} faulted on a ]write to a string literal or other constant text, {quote}"},
    READ_ONLY_WRITTEN = {KIND_READ_ONLY_WRITE, .title = "write to read-only memory",
        "[{function} faulted on a ]write to [a read-only part of {file}|read-only memory]"},
    BAD_ADDRESS = {KIND_BAD_ADDRESS, .title = "invalid {access}", ACCESS ", {remark}"},
    FAULT_BELOW_SCRIPT = {.tail = ", in {function}", .record = "The fault is in {function}."},
    POINTER_IS_MAP_FAILED = {.fact = FACT_MAP_FAILED, .detail = "The pointer is -1, which is MAP_FAILED."},
    POINTER_IS_TEXT = {
        .detail = "The pointer's bytes [spell \"{spelled_bytes}\"|are printable], so text may have overwritten it."},
    POINTER_IS_FILL = {
        .detail = "The pointer is a fill pattern of {first_byte} bytes, as in poisoned, freed or overwritten memory."},
    POINTER_IS_POISON = {
        .detail = "The pointer looks like a poison pattern, put there to mark memory that must not be used."},

    // Aborts.
    EXCEPTION_UNCAUGHT = {KIND_UNCAUGHT_EXCEPTION, .title = "uncaught exception",
        "uncaught [{name}|exception][ from {function}]", .detail = "what(): {quote}"},
    EXCEPTION_IN_HAND = {.detail = "It was handling {name}[: {quote}|.]"},
    EXCEPTION_IN_LOG = {.detail = "It follows an uncaught {name}[: {quote}|.]"},
    NOEXCEPT_REACHED = {.fact = FACT_NOEXCEPT_REACHED, .detail = "It reached a noexcept function or a destructor."},
    STACK_SMASHED = {KIND_BUFFER_OVERFLOW, FACT_STACK_SMASHED, .title = "stack buffer overflow",
        "stack smashing detected: a local buffer was overrun before this return"},
    FORTIFIED_OVERFLOW = {KIND_BUFFER_OVERFLOW, FACT_FORTIFIED_OVERFLOW, .title = "buffer overflow",
        "buffer overflow detected: [{function}|a call] would overrun its destination"},
    ASSERTION_FAILED = {KIND_ASSERTION, .title = "assertion failed",
        "[{quote}|an assertion failed][, inside {function}]"},
    PURE_VIRTUAL_CALLED = {KIND_ABORT, FACT_PURE_VIRTUAL_CALL, .title = "pure virtual call",
        "a pure virtual method was called"},
    TERMINATE_CALLED = {KIND_ABORT, FACT_TERMINATE_CALLED, .title = "aborted",
        "std::terminate was called[ by {function}]"},
    ABORT_RAISED = {KIND_ABORT, .title = "aborted", "the program sent itself SIGABRT", .detail = "{quote}"},
    ABORT_THROUGH_HELPER = {KIND_ABORT, .title = "aborted", "the program aborted"},
    ABORT_CALLED = {KIND_ABORT, .title = "aborted",
        "{function} aborted the program|abort was called", .detail = "{quote}"},
    HELPER_CALLED = {.tail = " (through {function})", .record = "{function} only reports for its caller."},
    HELPER_SAID = {.headline = "{quote}"},
    HELPER_ALSO_SAID = {.detail = "{function} was given: {quote}"},

    // The guarded heap.
    FREED_BLOCK_ACCESSED = {KIND_USE_AFTER_FREE, FACT_USE_AFTER_FREE, .title = "use after free",
        "[{function} made {article} ]{access} in a freed block of {size:byte}[, at offset {offset}]"},
    BOUNDS_CROSSED = {KIND_OUT_OF_BOUNDS, FACT_OUT_OF_BOUNDS, .title = "{access} out of bounds",
        "[{function} made {article} ]{access} {remark} of a block of {size:byte}, at offset {offset}"},
    PADDING_CHANGED = {KIND_OUT_OF_BOUNDS, FACT_OUT_OF_BOUNDS, .title = "write out of bounds",
        "this frees a block of {size:byte}, and something has written {remark} of it, at offset {offset}"},
    PADDING_CHANGED_BY_EXIT = {KIND_OUT_OF_BOUNDS, FACT_OUT_OF_BOUNDS, .title = "write out of bounds",
        "something has written {remark} of this block of {size:byte}, at offset {offset}",
        .detail = "That was found when the program exited."},
    RERUN_USED_FREED_BLOCK = {.fact = FACT_USE_AFTER_FREE,
        .detail = CAUGHT("a use after free", ": {article} {access}[ at offset {offset}] in a freed block of {size:byte}")},
    RERUN_CROSSED_BOUNDS = {.fact = FACT_OUT_OF_BOUNDS,
        .detail = CAUGHT("{article} {access} out of bounds", ": at offset {offset} of a block of {size:byte}")},
    RERUN_FREED_TWICE = {.fact = FACT_DOUBLE_FREE, .detail = CAUGHT("a double free", " of a block of {size:byte}")},
    RERUN_FREED_BADLY = {.fact = FACT_INVALID_FREE, .detail = CAUGHT("a bad free", "")},

    // The heap.
    BLOCK_FREED_TWICE = {KIND_HEAP_CORRUPTION, FACT_DOUBLE_FREE, .title = "double free",
        "double free of a block of {size:byte}"},
    POINTER_FREED_TWICE = {KIND_HEAP_CORRUPTION, FACT_DOUBLE_FREE, .title = "heap corruption", REFUSED},
    INVALID_FREE = {KIND_HEAP_CORRUPTION, FACT_INVALID_FREE, .title = "heap corruption", REFUSED},
    HEAP_DAMAGED = {KIND_HEAP_CORRUPTION, FACT_HEAP_DAMAGED, .title = "heap corruption",
        "the allocator found the heap damaged[: {quote}]"},
    DOUBLE_FREE_OR_DAMAGE = {KIND_HEAP_CORRUPTION, FACT_DOUBLE_FREE_OR_DAMAGE, .title = "heap corruption", REFUSED,
        .detail = "That fits a double free or another bad pointer as well as an overflow into the next block's header."},
    INVALID_FREE_OR_DAMAGE = {KIND_HEAP_CORRUPTION, FACT_INVALID_FREE_OR_DAMAGE, .title = "heap corruption", REFUSED,
        .detail = "That fits a double free or another bad pointer as well as an overflow into the block's header."},
    FAILED_IN_FREE = {KIND_HEAP_CORRUPTION, FACT_INVALID_FREE_OR_DAMAGE, .title = "heap corruption",
        "[" ACCESS ": it|the allocator] was given an invalid pointer, or found the heap damaged"},
    FAULT_IN_ALLOCATOR = {KIND_HEAP_CORRUPTION, FACT_HEAP_DAMAGED, .title = "heap corruption",
        ACCESS ": it found the heap damaged"},
    POINTER_IN_BLOCK = {.detail = "The pointer is " INTO_BLOCK "[ that was {remark}]."},
    FAULT_IN_FREED_BLOCK = {.fact = FACT_USE_AFTER_FREE,
        .detail = "The address is " INTO_BLOCK " that was already freed."},
    READ_FROM_FREED_BLOCK = {.fact = FACT_USE_AFTER_FREE,
        .detail = "The pointer was read from " INTO_BLOCK " that was already freed."},
    POINTER_IS_FREE_LINK = {.fact = FACT_USE_AFTER_FREE,
        .detail = "The pointer comes from what the allocator wrote into a block of {size:byte} when that was freed."},
    ELEMENTS_MOVED = {.fact = FACT_REALLOCATED,
        .detail = "[{expression} dangles|The block is no longer in use]: {function} has moved the elements, and freed "
                  "their old place."},
    ELEMENT_ERASED = {.fact = FACT_ERASED,
        .detail = "[{expression} leads to|The block held] an element that was erased, by {function}."},
    POINTER_DANGLES = {.detail = "{expression} leads into a block that was already freed."},

    // The bad value.
    NULL_REFERENCE = {.headline = VALUE " is a reference to NULL"},
    NULL_IN_LOG = {.headline = "the log shows that {expression} is NULL[ in {function}]"},
    NULL_ARGUMENT_IN_LOG = {.detail = "The log shows that it was given NULL for {expression}."},
    NULL_IN_CALLER = {.tail = "; in {function}, {expression} is NULL", .record = "In {function}, {expression} is NULL."},
    LENGTH_IS_NEGATIVE = {.detail = "Its length is {offset} as a signed number, which no object has."},
    NULL_NEARBY = {.detail = "Its argument {expression} is NULL."},
    WILD_POINTER = {.tail = " (through {expression})", .detail = "It is the argument for {name}.",
        .record = "The address came from {expression}."},
    NUMBER_SCANNED_INTO = {.title = "wrong argument type",
        "{function} needs an address for {name}, and was given the number in " VALUE "[: pass {address_of}]"},
    NUMBER_CONVERTED = {.title = "wrong argument type",
        "{function} took the number in " VALUE " for {name}, which needs a pointer"},
    NUMBER_AS_POINTER = {.headline = "{function} faulted on the number in " VALUE ", which it used as a pointer|"
                                     "the number in " VALUE " was used as a pointer"},
    BAD_CONVERSION = {.title = "bad argument", "{function} needs a pointer for {name}, and was given {address}"},
    NEVER_SET = {.fact = FACT_NEVER_SET, "value never set", VALUE " holds a value that was never set"},
    POINTER_TRUNCATED = {.fact = FACT_TRUNCATED_POINTER,
        .headline = "[{expression}|the pointer] is {address}, an address that was cut to 32 bits"},
    CONTAINER_EMPTY = {.title = "empty container", VALUE " is empty"},
    INDEX_PAST_END = {.fact = FACT_OUT_OF_BOUNDS, "index out of range",
        INDEX " is past the end of " VALUE "[ ({count:element})]"},
    INDEX_BEFORE_START = {.fact = FACT_OUT_OF_BOUNDS, "index out of range",
        INDEX " is before the start of " VALUE "[ ({count:element})]"},
    INDEX_LEAVES_MEMORY = {.fact = FACT_OUT_OF_BOUNDS,
        .headline = INDEX " leads out of the memory that " VALUE " points into"},
    DEAD_OBJECT = {.fact = FACT_DEAD_OBJECT, "no live object",
        "[{expression}|a pointer] leads to no live object of its type",
        .detail = "That was destroyed or overwritten, is not constructed yet, or was never there.\n"
                  "Its vtable pointer is {address}, which leads to no class."},
    NULL_FROM_GETENV = {.fact = FACT_NULL_FROM_GETENV, .detail = "The value comes from {function}."},
    NULL_FROM_OPENING = {.fact = FACT_NULL_FROM_OPENING, .detail = "The value comes from {function}."},
    NULL_FROM_ALLOCATION = {.fact = FACT_NULL_FROM_ALLOCATION,
        .detail = "The value comes from an allocation, {function}."},
    NULL_FROM_SEARCH = {.fact = FACT_NULL_FROM_SEARCH, .detail = "The value comes from a search, {function}."},
    READ_FROM_DEAD_FRAME = {.fact = FACT_DEAD_FRAME,
        .detail = "[{expression}|The value] was read from {address}, in the frame of a function that has returned. A pointer, a "
                  "reference or a capture has outlived that function's local variable."},
    WORD_STORED = {.fact = FACT_STORED, .record = "{expression} was [set to {name}|overwritten]."},
    WORD_NEVER_SET = {.fact = FACT_NEVER_SET,
        .detail = "{expression} was never set: the program stored nothing there {remark}."},
    WORD_AS_AT_START = {.detail = "{expression} still has its initial value: the program stored nothing there "
        "{remark}."},

    // The process.
    BEFORE_MAIN = {.fact = FACT_BEFORE_MAIN,
        .detail = "This happened before main, while global objects were being constructed."},
    NOT_CONSTRUCTED = {.fact = FACT_NOT_CONSTRUCTED,
        .detail = "{expression} is not constructed yet: all its bytes are zero."},
    DURING_EXIT = {.fact = FACT_DURING_EXIT, .detail = "This happened during exit" IN_EXIT},
    DURING_OTHER_THREADS_EXIT = {.fact = FACT_DURING_EXIT,
        .detail = "This happened while another thread was in exit" IN_EXIT},
    ERROR_REPORTED = {KIND_ERROR, .title = "{function}", "{quote}|{function} was called"},
    EXIT_FAILED = {KIND_ERROR, .title = "exit status {id}", "{quote}|exit {id}[ after {remark} failed with {name}]"},
    EXCEPTION_ENDS_SCRIPT = {KIND_ERROR, .title = "uncaught exception", RAISED},
    EXCEPTION_FAILS_TEST = {KIND_ERROR, .title = "exception in [{remark}|a test]", RAISED},
    EXCEPTION_ENDS_MAIN = {KIND_ERROR, .title = "exception, then exit status {id}", RAISED,
        .detail = "main caught it, and its handler leads to that exit."},
    EXCEPTION_TEXT_GOES_ON = {.detail = "{quote}"},
    EXCEPTION_TRANSLATED = {.detail = "It was thrown in C++ as {name}."},
    EXCEPTION_OF_GROUP = {.detail = "It is the first of {count:exception} in a group."},
    CALL_FAILED = {.detail = "{quote} failed with {name}."},
    PATH_IS_RELATIVE = {.detail = "The working directory is {file}"},
    SELF_DEADLOCKED = {KIND_DEADLOCK, .title = "deadlock", "deadlock, a thread waits for a mutex that it holds itself"},
    PAIR_DEADLOCKED = {KIND_DEADLOCK, .title = "deadlock", "deadlock, 2 threads each hold the other's mutex"},
    RING_DEADLOCKED = {KIND_DEADLOCK, .title = "deadlock", "deadlock, {count} threads each hold the next one's mutex"},
    WAITS_FOR_MUTEX = {KIND_HANG, FACT_WAITING, .title = "still running", "still waiting for a mutex" AFTER},
    WAITS_IN_CALL = {KIND_HANG, FACT_WAITING, .title = "still running", "still waiting in {function}" AFTER},
    STILL_RUNNING = {KIND_HANG, .title = "still running", "still running" AFTER},
    LOCK_IS_FREE = {.detail = "No thread holds {name}."},
    THREAD_HOLDS_LOCK = {.detail = "Thread {id} holds {name}[, at {place}]."},
    THREAD_WAITS = {.detail = "Thread {id} waits[ at {place}] for {name}."},
    DIED_WITHOUT_SHIM = {KIND_UNREPORTED, .title = NO_REPORT, "died of {name} with no report: {remark}",
        .detail = "Without the shim, it may also have become another program, or passed on a child's signal."},
    DIED_PAST_SHIM = {KIND_UNREPORTED, .title = NO_REPORT,
        "died of {name} with no report: the signal did not reach the shim, as under a mask, a handler or a seccomp "
        "filter of its own"},
    DIED_UNSEEN = {KIND_UNREPORTED, .title = NO_REPORT,
        "died of {name} with no report: it had no shim, or a mask, a handler or a seccomp filter kept the "
        "signal from that"},
    REPORT_LOST = {KIND_UNREPORTED, .title = NO_REPORT,
        "died of {name}, and its report did not arrive|a sanitizer's finding, whose report did not arrive"},
    REPORT_DAMAGED = {KIND_UNREPORTED, .title = NO_REPORT, "a report arrived damaged"},
    OUT_OF_MEMORY = {KIND_KILLED, .title = "out of memory",
        "out of memory: the kernel killed it, at a peak of [{remark} ]{count} MiB"},

    // What a log announces.
    LOGGED_ERROR = {KIND_ERROR, .title = "{name}", "{quote}|the error was raised here", .detail = "{remark}"},
    LOGGED_FATAL_ERROR = {KIND_ABORT, .title = "{name}", "{quote}|a check failed, or a fatal message was logged"},
    LOGGED_ASSERTION = {KIND_ASSERTION, .title = "{name}", "{quote}"},
    LOGGED_EXCEPTION = {KIND_UNCAUGHT_EXCEPTION, .title = "{name}", "{quote}"},
    LOGGED_TIMEOUT = {KIND_HANG, .title = "{name}", "{quote}"},
    LOGGED_DEATH = {KIND_CRASH, .title = "signal",
        "either a fault at {address}, or process {id} sent the signal|a signal arrived here; the log does not "
        "say which"},
    LOGGED_CORE_DUMP = {KIND_CRASH, .title = "core dump", "it dumped core here; the log does not say of which signal"},
    LOGGED_CHECK = {KIND_SANITIZER, .title = "{name}", "{quote}[ at {address}][: {access} of {size:byte}]"},
    LOGGED_LEAK = {KIND_SANITIZER, .title = "{name}", "leak of {size:byte}, allocated here|{quote}"},
    LOGGED_STOP = {KIND_ERROR, .title = "stack trace", "{name} shows the program here"},
    LOGGED_STACK = {KIND_ERROR, .title = "stack trace", "[{name}|the program] printed its stack from here"},
    LOGGED_HANDLERS_STACK = {KIND_ERROR, .title = "stack trace of a signal",
        "a signal arrived here, and its handler printed the stack"},
    LOGGED_RACE = {.fact = FACT_DATA_RACE,
        .detail = "It races with a {access} of {size:byte} by {name}, shown below as the other thread."},
    LOGGED_MORE_LEAKS = {.detail = "The sanitizer lists more leaks after this one."},
    LOGGED_MESSAGE = {.detail = "{quote}"},
    LOGGED_LOCATION = {.detail = "[Address {address}|The address] {quote}."},
    LOGGED_VARIABLE = {.detail = "The access {remark} {expression}, a local variable[ of {function}]."};
// clang-format on
