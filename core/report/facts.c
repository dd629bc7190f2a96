#include "core/report/facts.h"

#include "core/base/text.h"

static const char *const kind_words[] = {
    [KIND_NULL_DEREFERENCE] = "null-dereference",
    [KIND_NULL_CALL] = "null-call",
    [KIND_BAD_ADDRESS] = "bad-address",
    [KIND_BAD_JUMP] = "bad-jump",
    [KIND_READ_ONLY_WRITE] = "read-only-write",
    [KIND_STACK_OVERFLOW] = "stack-overflow",
    [KIND_BUS_ERROR] = "bus-error",
    [KIND_HEAP_CORRUPTION] = "heap-corruption",
    [KIND_BUFFER_OVERFLOW] = "buffer-overflow",
    [KIND_ASSERTION] = "assertion",
    [KIND_UNCAUGHT_EXCEPTION] = "uncaught-exception",
    [KIND_ABORT] = "abort",
    [KIND_DIVISION_BY_ZERO] = "division-by-zero",
    [KIND_ARITHMETIC] = "arithmetic",
    [KIND_ILLEGAL_INSTRUCTION] = "illegal-instruction",
    [KIND_TRAP] = "trap",
    [KIND_BAD_SYSCALL] = "bad-syscall",
    [KIND_KILLED] = "killed",
    [KIND_SANITIZER] = "sanitizer",
    [KIND_ERROR] = "error",
    [KIND_HANG] = "hang",
    [KIND_DEADLOCK] = "deadlock",
    [KIND_UNREPORTED] = "unreported",
    [KIND_CRASH] = "crash",
    [KIND_USE_AFTER_FREE] = "use-after-free",
    [KIND_OUT_OF_BOUNDS] = "out-of-bounds",
};
const struct vocabulary kind_vocabulary = {kind_words, COUNT_OF(kind_words)};

static const char *const role_words[] = {
    [ROLE_THREAD_CREATED] = "thread-created",
    [ROLE_THROWN] = "thrown",
    [ROLE_ALLOCATED] = "allocated",
    [ROLE_FREED] = "freed",
    [ROLE_DEFINED] = "defined",
    [ROLE_INPUT] = "input",
    [ROLE_PRODUCED] = "produced",
    [ROLE_CHAINED] = "chained",
    [ROLE_TRACED] = "traced",
    [ROLE_UNLOADED] = "unloaded",
    [ROLE_STORED] = "stored",
    [ROLE_READ] = "read",
    [ROLE_RACED] = "raced",
    [ROLE_CHECKED] = "checked",
    [ROLE_SHARING] = "sharing",
    [ROLE_FREED_AGAIN] = "freed-again",
    [ROLE_LAST_ALLOCATED] = "last-allocated",
    [ROLE_LAST_FREED] = "last-freed",
};
const struct vocabulary role_vocabulary = {role_words, COUNT_OF(role_words)};

static const char *const how_words[] = {
    [HOW_USED] = "used",         [HOW_PASSED] = "passed", [HOW_ASSIGNED] = "assigned",
    [HOW_RETURNED] = "returned", [HOW_LOADED] = "loaded", [HOW_CONSTANT] = "constant",
};
const struct vocabulary how_vocabulary = {how_words, COUNT_OF(how_words)};

static const char *const state_words[] = {
    [STATE_KNOWN] = "known",
    [STATE_OPTIMIZED_OUT] = "optimized-out",
    [STATE_UNREADABLE] = "unreadable",
    [STATE_UNINITIALIZED] = "uninitialized",
    [STATE_PERHAPS_UNINITIALIZED] = "perhaps-uninitialized",
    [STATE_MASKED] = "masked",
};
const struct vocabulary state_vocabulary = {state_words, COUNT_OF(state_words)};

static const char *const note_words[] = {
    [NOTE_GENERAL] = "general",           [NOTE_MISSING_LINES] = "missing-lines", [NOTE_STAND_IN] = "stand-in",
    [NOTE_SKIPPED_STEP] = "skipped-step", [NOTE_KERNEL_CORE] = "kernel-core",
};
const struct vocabulary note_vocabulary = {note_words, COUNT_OF(note_words)};

static const char *const fact_words[] = {
    [FACT_MEMORY_FAULT] = "memory-fault",
    [FACT_NULL_STREAM] = "null-stream",
    [FACT_NULL_FROM_GETENV] = "null-from-getenv",
    [FACT_NULL_FROM_OPENING] = "null-from-opening",
    [FACT_NULL_FROM_ALLOCATION] = "null-from-allocation",
    [FACT_NULL_FROM_SEARCH] = "null-from-search",
    [FACT_MAP_FAILED] = "map-failed",
    [FACT_MISALIGNED] = "misaligned",
    [FACT_LITERAL_WRITE] = "literal-write",
    [FACT_LARGE_FRAME] = "large-frame",
    [FACT_PAST_END_OF_FILE] = "past-end-of-file",
    [FACT_HEAP_DAMAGED] = "heap-damaged",
    [FACT_DOUBLE_FREE] = "double-free",
    [FACT_INVALID_FREE] = "invalid-free",
    [FACT_STACK_SMASHED] = "stack-smashed",
    [FACT_FORTIFIED_OVERFLOW] = "fortified-overflow",
    [FACT_PURE_VIRTUAL_CALL] = "pure-virtual-call",
    [FACT_TERMINATE_CALLED] = "terminate-called",
    [FACT_NOEXCEPT_REACHED] = "noexcept-reached",
    [FACT_NEVER_SET] = "never-set",
    [FACT_TRUNCATED_POINTER] = "truncated-pointer",
    [FACT_DEAD_OBJECT] = "dead-object",
    [FACT_BEFORE_MAIN] = "before-main",
    [FACT_DURING_EXIT] = "during-exit",
    [FACT_NOT_CONSTRUCTED] = "not-constructed",
    [FACT_ERASED] = "erased",
    [FACT_REALLOCATED] = "reallocated",
    [FACT_MISSING_RETURN] = "missing-return",
    [FACT_DOUBLE_FREE_OR_DAMAGE] = "double-free-or-damage",
    [FACT_INVALID_FREE_OR_DAMAGE] = "invalid-free-or-damage",
    [FACT_USE_AFTER_FREE] = "use-after-free",
    [FACT_OUT_OF_BOUNDS] = "out-of-bounds",
    [FACT_DATA_RACE] = "data-race",
    [FACT_WAITING] = "waiting",
    [FACT_STORED] = "stored",
    [FACT_DEAD_FRAME] = "dead-frame",
    [FACT_NULL_FROM_CAST] = "null-from-cast",
    [FACT_ABSENT_ARGUMENT] = "absent-argument",
    [FACT_BLANK_OBJECT] = "blank-object",
    [FACT_LAYOUT_MISMATCH] = "layout-mismatch",
    [FACT_DEFINED_TWICE] = "defined-twice",
    [FACT_UNLOADED] = "unloaded",
    [FACT_OTHER_PROCESSOR] = "other-processor",
    [FACT_LIMIT_MET] = "limit-met",
    [FACT_WITHOUT_LOCK] = "without-lock",
    [FACT_FATAL_MESSAGE] = "fatal-message",
    [FACT_SELF_JOIN] = "self-join",
    [FACT_THREADS_LEFT_BEHIND] = "threads-left-behind",
    [FACT_BROKEN_PIPE] = "broken-pipe",
    [FACT_LOADER_ERROR] = "loader-error",
};
const struct vocabulary fact_vocabulary = {fact_words, COUNT_OF(fact_words)};

static const char *const witness_words[] = {
    [SEEN_LIVE] = "process", [SEEN_IN_CORE] = "core", [SEEN_IN_LOG] = "log", [SEEN_IN_RERUN] = "rerun"};
const struct vocabulary witness_vocabulary = {witness_words, COUNT_OF(witness_words)};

static const char *const access_words[] = {[ACCESS_READ] = "read", [ACCESS_WRITE] = "write", [ACCESS_JUMP] = "jump"};
const struct vocabulary access_vocabulary = {access_words, COUNT_OF(access_words)};

int vocabulary_find(const struct vocabulary *vocabulary, const char *word)
{
    for (size_t i = 0; word && i < vocabulary->count; i++)
        if (text_equal(vocabulary->words[i], word))
            return (int)i;
    return -1;
}
