#include "core/diagnose/diagnose.h"
#include "core/diagnose/rules.h"
#include "core/runtime/glibc/messages.h"
#include "tests/support/harness.h"

#include <signal.h>
#include <string.h>

SUITE(rules);

#define LIVE SEEN_LIVE
#define LOG SEEN_IN_LOG
#define SIGNAL(number, ...) .signal = {LIVE, #number, number, __VA_ARGS__}
#define ABORT SIGNAL(SIGABRT, .sender = SENDER_ITSELF)
#define READ_AT(place, ...)                                                                                            \
    SIGNAL(SIGSEGV, .code = SEGV_MAPERR), .fault = {LIVE, ACCESS_READ, true, .address = place, __VA_ARGS__}
#define BLOCK(sort, ...) .block = {LIVE, sort, .address = 0x5000, .size = 24, __VA_ARGS__}
#define NUMBER(value)                                                                                                  \
    {                                                                                                                  \
        value, true                                                                                                    \
    }

// `facts` are all those of the findings, in order. `says` is in the summary or the details.
struct scenario {
    rule_function *rule;
    struct observations seen;
    const char *kind, *facts, *says;
};

// clang-format off
#define LAYOUT(...) .layout = {LIVE, "Atlas", __VA_ARGS__}
#define VIEWS {"a.c", NULL, 8, NUMBER(0), NUMBER(8)}, {"b.c", "-DSTATS", 16, NUMBER(8), NUMBER(8)}
#define LOADER .loader = {LIVE, LOADER_LACKS_VERSION, "V_2", "app", "old/a.so", "LD_LIBRARY_PATH", "new/a.so"}
#define MISMATCH "abort layout-mismatch layout-mismatch layout-mismatch"
static const struct scenario scenarios[] = {
    {proved_race, {ABORT, .race = {SEEN_IN_RERUN, "results"}}, "abort", "data-race abort", "at once. The failing function uses it, but it may have no part"},
    {layouts_differ, {ABORT, LAYOUT("map", VIEWS)}, "abort", MISMATCH, "it has 8 bytes in a.c, and 16 bytes in b.c, which made the object"},
    {member_differs, {ABORT, LAYOUT("map", VIEWS)}, "abort", MISMATCH, "map lies at offset 0 in the first, and at 8 in the second"},
    {flags_differ, {ABORT, LAYOUT("map", VIEWS)}, "abort", MISMATCH, "Only the second was compiled with -DSTATS."},
    {extra_member, {ABORT, LAYOUT(NULL, VIEWS, .extra_member = "hits")}, "abort", MISMATCH, "Only the second has the member hits."},
    {defined_twice, {ABORT, .duplicate = {LIVE, DUPLICATE_LIBRARY, .used_module = "liba.so.1", "liba.so.2"}}, "abort",
     "abort defined-twice", "the failure involves both: liba.so.1 and liba.so.2"},
    {library_gone, {ABORT, .unloaded = {LIVE, "a.so"}}, "abort", "abort unloaded", "That address was in a.so, which"},
    {key_destructor_gone, {ABORT, .unloaded = {LIVE, "a.so", "hang_up", true}}, "abort", "abort unloaded unloaded", "destructor of a key"},
    {other_processor, {ABORT, .target_flags = {LIVE, NULL, "-march=native", "a.c"}}, "abort", "abort other-processor",
     "a.c was compiled with -march=native."},
    {request_failed, {ABORT, .shortage = {LIVE, RESOURCE_THREAD, NUMBER(8 << 20)}}, "abort", "abort abort", "a stack of 8 MiB could not"},
    {limit_met, {ABORT, .shortage = {LIVE, RESOURCE_MEMORY, NUMBER(-1), LIMIT_ADDRESSES}}, "abort", "abort abort limit-met",
     "as a signed number, the size is -1"},
    {called_without_lock, {ABORT, .lock_misuse = {LIVE, "the GIL", "PyList_New"}}, "abort", "abort without-lock",
     "PyList_New was called without the GIL"},
    {thread_trouble, {ABORT, .thread_trouble = {LIVE, THREAD_JOINS_ITSELF}}, "abort", "abort self-join", "tried to join itself"},
    {fatal_message, {ABORT, .fatal_message = {LIVE, "no display"}}, "abort", "fatal-message abort", "no display"},
    {broken_pipe, {SIGNAL(SIGPIPE, SI_USER, SENDER_ITSELF), .calls = {LIVE, "send"}}, "killed", "broken-pipe", "send wrote to a pipe"},
    {loader_failed, {LOADER}, "error", "loader-error loader-error loader-error", "old/a.so lacks version V_2, which app needs"},
    {library_found, {LOADER}, "error", "loader-error loader-error loader-error", "old/a.so was found through LD_LIBRARY_PATH."},
    {other_copy, {LOADER}, "error", "loader-error loader-error loader-error", "new/a.so would do, but is not on that search path."},
    {watched_store, {READ_AT(0), .store = {SEEN_IN_RERUN, "cart->owner", .owner = WORD_OF_BLOCK}}, "null-dereference",
     "never-set null-dereference memory-fault", "cart->owner was never set: the program stored nothing there after its block"},
    {helper_message, {ABORT, .calls = {LIVE, .helper = "die"}, .helper_message = {LIVE, "no room"}}, "abort",
     "abort abort abort", "no room (through die)"},
    {bad_value, {READ_AT(0x9000), .value = {LIVE, FLAW_INDEX_OUTSIDE, "rows", .index_name = "i", .index = NUMBER(7), .count = NUMBER(3)}},
     "bad-address", "out-of-bounds bad-address memory-fault", "i, which is 7, is past the end of rows (3 elements)"},
    {bad_value, {READ_AT(0x9000), .value = {LIVE, FLAW_INDEX_OUTSIDE, "rows", .is_index_negative = true}},
     "bad-address", "out-of-bounds bad-address memory-fault", "the index is before the start of rows\n"},
    {bad_value, {READ_AT(5), .calls = {LIVE, "scanf"}, .value = {LIVE, FLAW_NUMBER, "age", .conversion = "%d", .is_scanned = true}},
     "null-dereference", "null-dereference null-dereference memory-fault", "given the number in age: pass &age"},
    {announced_event, {.announcement = {LOG, ANNOUNCED_CHECK, "AddressSanitizer", "heap-buffer-overflow", .access = ACCESS_WRITE, .size = NUMBER(1)}},
     "sanitizer", "sanitizer", "heap-buffer-overflow: write of 1 byte\n"},
    {unreported_death, {.death = {LIVE, "SIGSEGV", "it is static"}}, "unreported", "unreported", "died of SIGSEGV with no report: it is static"},
    {unreported_death, {.death = {LIVE, "SIGKILL", .peak_mib = NUMBER(90), .is_peak_a_bound = true}}, "killed", "killed", "a peak of at most 90 MiB"},
    {reported_error, {.error = {LIVE, "exit", .failed_call = "open(\"a\")", "ENOENT", .exit_status = 2}}, "error", "error",
     "exit 2 after open(\"a\") failed with ENOENT"},
    {stuck_process, {.wait = {LIVE, 2.5, "futex", .is_for_mutex = true}}, "hang", "waiting", "still waiting for a mutex after 2.5 s"},
    {stuck_process, {.wait = {LIVE, .deadlocked_threads = 3}}, "deadlock", "deadlock", "3 threads each hold the next one's"},
    {signal_from_elsewhere, {SIGNAL(SIGABRT, .sender = SENDER_OTHER, 7, "kill"), .calls = {LIVE, .check = CHECK_ALLOCATOR}}, "killed", "killed",
     "process 7 (kill) sent SIGABRT; no line"},
    {ran_off_end, {ABORT, .instruction = {LIVE, .is_past_end = true, true}, .calls = {LIVE, .innermost = "size"}}, "bad-jump",
     "missing-return", "size ran off its end: a return statement is missing"},
    {uncaught_exception, {ABORT, .calls = {LIVE, "map::at"}, .exception = {LIVE, "std::out_of_range", "no key", true}},
     "uncaught-exception", "uncaught-exception", "uncaught std::out_of_range from map::at\nwhat(): no key"},
    {allocator_aborted, {ABORT, .abort = {LIVE, CHECK_FREED_TWICE_OR_NEXT_HEADER, "m"}}, "heap-corruption", "double-free-or-damage",
     "or another bad pointer as well as an overflow"},
    {allocator_aborted, {ABORT, .abort = {LIVE, CHECK_FREED_TWICE_OR_NEXT_HEADER, "m"}, BLOCK(BLOCK_HOLDS_FREED_POINTER)},
     "heap-corruption", "heap-damaged", "found the heap damaged: m"},
    {allocator_aborted, {ABORT, .abort = {LIVE, CHECK_POINTER_OR_HEADER, "m"}, BLOCK(BLOCK_HOLDS_FREED_POINTER, .offset = 0, .is_freed = true)},
     "heap-corruption", "double-free", "double free of a block of 24 bytes"},
    {allocator_aborted, {ABORT, .abort = {LIVE, CHECK_HEAP_STRUCTURE, "m"}, BLOCK(BLOCK_HOLDS_DANGLING, .is_freed = true)},
     "heap-corruption", "heap-damaged", "found the heap damaged"},
    {allocator_aborted, {ABORT, .abort = {LIVE, CHECK_POINTER_OR_HEADER, "m"}, .freed_pointer = {LIVE, .is_foreign = true}},
     "heap-corruption", "invalid-free", "refused this pointer: m"},
    {guard_stopped, {READ_AT(0x5008), .guard = {LIVE}, BLOCK(BLOCK_IS_GUARDED, .offset = 8, .is_freed = true)}, "use-after-free",
     "use-after-free memory-fault", "read in a freed block of 24 bytes, at offset 8"},
    {guard_stopped, {ABORT, .guard = {LIVE, GUARD_AT_FREE}, BLOCK(BLOCK_IS_GUARDED, .offset = -1)}, "out-of-bounds", "out-of-bounds",
     "has written before the start of it, at offset -1"},
    {rerun_memory_error, {READ_AT(0), .memory_error = {SEEN_IN_RERUN, FACT_OUT_OF_BOUNDS, ACCESS_WRITE, NUMBER(24), NUMBER(30), true}},
     "null-dereference", "out-of-bounds null-dereference memory-fault", "The cause, caught by a guarded heap in another run, is a write out"},
    {rerun_memory_error, {READ_AT(0), .memory_error = {SEEN_IN_RERUN, FACT_DOUBLE_FREE, .size = NUMBER(24), .place = "a.c:1"}},
     "null-dereference", "double-free null-dereference memory-fault", "a double free at a.c:1 of a block of 24 bytes. It is not known"},
    {dead_frame, {READ_AT(0), .dead_frame = {LIVE, 0x7000}}, "null-dereference", "null-dereference dead-frame memory-fault",
     "read from 0x7000, in the frame of a function that has returned"},
    {failed_check, {ABORT, .abort = {LIVE, CHECK_ASSERTION, "m", "assertion failed: n"}, .calls = {LIVE, "parse"}}, "assertion", "assertion",
     "assertion failed: n, inside parse"},
    {plain_abort, {ABORT, .calls = {LIVE, "thread::~thread", .is_in_terminate = true}}, "abort", "terminate-called", "called by thread::~thread"},
    {signal_raised, {SIGNAL(SIGSEGV, .sender = SENDER_ITSELF)}, "abort", "abort", "the program sent itself SIGSEGV"},
    {bus_error, {SIGNAL(SIGBUS, .code = BUS_ADRERR), .fault = {LIVE, ACCESS_WRITE, true, .file = "a.db", .file_size = NUMBER(1), 4096}},
     "bus-error", "past-end-of-file memory-fault", "write at offset 4096, past the end of the mapped file a.db, which has 1 byte"},
    {bad_jump, {SIGNAL(SIGSEGV), .fault = {LIVE, ACCESS_JUMP, true}}, "bad-jump", "bad-jump memory-fault", "jump to 0x0, which"},
    {bad_jump, {SIGNAL(SIGSEGV), .fault = {LIVE, ACCESS_JUMP, true}, .calls = {LIVE, .has_caller = true}}, "null-call",
     "null-call memory-fault", "called below this line"},
    {fault_without_address, {SIGNAL(SIGSEGV), .fault = {LIVE}, .instruction = {LIVE, "hlt"}}, "bad-address", "bad-address memory-fault",
     "refused the instruction hlt"},
    {stack_overflow, {READ_AT(0x7000), .stack_end = {LIVE, 64, 1 << 23}, .calls = {LIVE, "printf", .recursion_depth = 9000, "walk", true}},
     "stack-overflow", "stack-overflow memory-fault", "a recursion 9,000 calls deep, through walk"},
    {misaligned_access, {READ_AT(0x7004, .is_misaligned = true), .instruction = {LIVE, "movaps"}}, "bad-address", "misaligned memory-fault",
     "read at 0x7004, which is misaligned for movaps"},
    {allocator_faulted, {READ_AT(8), .calls = {LIVE, "malloc", .is_in_allocator = true}}, "heap-corruption", "heap-damaged memory-fault",
     "malloc faulted on a read at 0x8: it found the heap damaged"},
    {allocator_faulted, {READ_AT(8), .calls = {LIVE, "free", .is_in_allocator = true, true}}, "heap-corruption",
     "invalid-free-or-damage memory-fault", "it was given an invalid pointer, or found"},
    {null_access, {READ_AT(1 << 20, .has_pointer = true)}, "null-dereference", "null-dereference memory-fault", "at offset 1048576"},
    {read_only_write, {SIGNAL(SIGSEGV), .fault = {LIVE, ACCESS_WRITE, true, .address = 0x9000, .region = REGION_READ_ONLY, "lib/a.so"}},
     "read-only-write", "read-only-write memory-fault", "write to a read-only part of a.so"},
    {bad_address, {READ_AT(0x9000, .region = REGION_NO_ACCESS)}, "bad-address", "bad-address memory-fault", "in memory that allows no access"},
    {arithmetic_failed, {SIGNAL(SIGFPE, .code = FPE_FLTOVF)}, "arithmetic", "arithmetic", "floating-point overflow"},
    {instruction_refused, {.signal = {LOG, "SIGILL", SIGILL}}, "illegal-instruction", "illegal-instruction", "refused an instruction"},
    {other_signal, {SIGNAL(SIGSYS, .refused_call = "chdir")}, "bad-syscall", "bad-syscall", "refused the system call chdir"},
    {null_stream, {READ_AT(0), .calls = {LIVE, "fgets"}, .value = {LIVE, FLAW_ZERO, "in", .is_null_argument = true, true}}, "null-dereference",
     "null-dereference null-stream memory-fault", "fgets faulted on a NULL argument\nin is a NULL FILE pointer."},
    {null_nearby, {READ_AT(0), .value = {LIVE, .null_argument_nearby = "db"}}, "null-dereference",
     "null-dereference null-dereference memory-fault", "Its argument db is NULL."},
    {null_source, {READ_AT(0), .value = {LIVE, FLAW_ZERO, "p", .producer = "std::calloc"}}, "null-dereference",
     "null-dereference null-from-allocation memory-fault", "p is NULL\nThe value comes from an allocation, calloc."},
    {pointer_pattern, {READ_AT(0x6867666564636261)}, "bad-address", "bad-address bad-address memory-fault", "bytes are printable, so"},
    {block_at_address, {READ_AT(0x9000), BLOCK(BLOCK_HOLDS_POINTERS_SOURCE, .offset = 8, .is_freed = true)}, "bad-address",
     "bad-address use-after-free memory-fault", "read from 8 bytes into a block of 24 bytes that was already freed."},
    {dangling_pointer, {READ_AT(0x9000), BLOCK(BLOCK_HOLDS_DANGLING, .dangling = "it", "list::erase", .is_freed = true)}, "bad-address",
     "bad-address erased memory-fault", "it leads to an element that was erased, by list::erase."},
    {noexcept_reached, {ABORT, .exception = {LIVE, "int", .is_failure = true}, .calls = {LIVE, .has_reached_noexcept = true}},
     "uncaught-exception", "uncaught-exception noexcept-reached", "It reached a noexcept function"},
    {exception_in_hand, {ABORT, .exception = {LIVE, "int"}}, "abort", "abort abort", "abort was called\nIt was handling int."},
    {null_in_caller, {READ_AT(8), .value = {LIVE, FLAW_ZERO, "this", .outer_name = "cart", .outer_function = "pay"}}, "null-dereference",
     "null-dereference null-dereference memory-fault", "this is NULL; in pay, cart is NULL"},
    {negative_length, {READ_AT(0x9000), .value = {LIVE, .length = {-5, true}}}, "bad-address", "bad-address bad-address memory-fault",
     "Its length is -5 as a signed number"},
    {exception_as_error, {.exception = {LIVE, "KeyError"}, .error = {LIVE, .message = "'a'", .sort = ERROR_IN_TEST}}, "error", "error", "KeyError: 'a'"},
    {more_exception_text, {.exception = {LIVE, "E"}, .error = {LIVE, .message = "one", .sort = ERROR_UNCAUGHT, .more_message = "two"}},
     "error", "error error", "E: one\ntwo"},
    {translated_exception, {.exception = {LIVE, "E", .native_type = "int"}, .error = {LIVE, .sort = ERROR_UNCAUGHT}}, "error",
     "error error", "It was thrown in C++ as int."},
    {exception_group, {.exception = {LIVE, "E", .group_size = 3}, .error = {LIVE, .sort = ERROR_UNCAUGHT}}, "error", "error error",
     "It is the first of 3 exceptions in a group."},
    {failed_call, {.error = {LIVE, "perror", "m", "stat(\"a\")", "EACCES"}}, "error", "error error", "m\nstat(\"a\") failed with EACCES."},
    {relative_path, {.error = {LIVE, "warn", .folder = "/srv"}}, "error", "error error", "warn was called\nThe working directory is /srv"},
    {free_lock, {.wait = {LIVE, .free_lock = "the GIL"}}, "hang", "hang hang", "still running\nNo thread holds the GIL."},
    {logged_location, {READ_AT(0x9000), .location = {LOG, "is on the stack", NUMBER(16)}}, "bad-address",
     "bad-address bad-address memory-fault", "Address 0x10 is on the stack."},
    {logged_variable, {.announcement = {LOG, ANNOUNCED_CHECK, "A", "b"}, .location = {LOG, "is near", .variable = "name", "overflows", "greet"}},
     "sanitizer", "sanitizer sanitizer sanitizer", "The access overflows name, a local variable of greet."},
    {logged_message, {.announcement = {LOG, ANNOUNCED_STACK}, .abort = {LOG, .message = "m"}}, "error", "error error",
     "the program printed its stack from here\nm"},
    {announced_race, {.announcement = {LOG, ANNOUNCED_CHECK, "T", "data race", .rival_access = ACCESS_READ, .rival_size = NUMBER(4), "thread T1"}},
     "sanitizer", "sanitizer data-race", "It races with a read of 4 bytes by thread T1"},
    {more_leaks, {.announcement = {LOG, ANNOUNCED_LEAK, "L", .size = NUMBER(9), .has_more_leaks = true}}, "sanitizer", "sanitizer sanitizer",
     "leak of 9 bytes, allocated here\nThe sanitizer lists more"},
    {process_stage, {ABORT, .calls = {LIVE, .stage = STAGE_OTHER_THREADS_EXIT}}, "abort", "abort during-exit", "another thread was in exit"},
    {unconstructed_global, {ABORT, .calls = {LIVE, .stage = STAGE_BEFORE_MAIN}, .blank_global = {LIVE, "names"}}, "abort",
     "abort before-main not-constructed", "names is not constructed yet"},
    {fault_below_script, {READ_AT(0), .calls = {LIVE, "lib.count", .native = "strlen"}}, "null-dereference",
     "null-dereference null-dereference memory-fault", "lib.count faulted on a NULL pointer, in strlen"},
    {helper_called, {ABORT, .calls = {LIVE, .helper = "fatal"}}, "abort", "abort abort", "the program aborted (through fatal)"},
    {memory_fault, {READ_AT(24)}, "null-dereference", "null-dereference memory-fault", "or a small number used as a pointer"},
};
// clang-format on

static struct report *diagnosed(const struct observations *seen)
{
    struct report *report = report_create(test_arena());
    report->seen = *seen;
    diagnose(report);
    return report;
}

static const char *facts_of(const struct report *report)
{
    struct strings facts = {0};
    FOR_EACH (finding, &report->findings)
        VECTOR_PUSH(test_arena(), &facts, finding->fact);
    return strings_join(test_arena(), &facts, " ");
}

Test(rules, each_gives_its_fact_and_its_words)
{
    for (const struct scenario *scenario = scenarios; scenario < scenarios + COUNT_OF(scenarios); scenario++) {
        const struct report *report = diagnosed(&scenario->seen);
        const char *text = format("%s\n%s", report->summary, strings_join(test_arena(), &report->details, "\n"));
        cr_expect(scenario->rule(&scenario->seen).claim && text_equal(report_kind_word(report), scenario->kind) &&
                      text_equal(facts_of(report), scenario->facts) && text_contains(text, scenario->says),
                  "not \"%s\" but %s (%s): %s", scenario->says, report_kind_word(report), facts_of(report), text);
    }
}

Test(rules, each_has_a_scenario)
{
    for (const struct finding_rule *rule = finding_rules; rule->apply; rule++) {
        bool is_tested = false;
        for (size_t i = 0; i < COUNT_OF(scenarios); i++)
            is_tested |= scenarios[i].rule == rule->apply;
        cr_expect(is_tested, "rule %td of the table has none", rule - finding_rules);
    }
}

Test(rules, any_signal_has_one_kind_and_whole_words)
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    static const uint64_t addresses[] = {0, 8, 0x9000, UINT64_MAX, 0x5a5a5a5a5a5a5a5a};
    uint64_t seed = 1;
    for (int round = 0; round < 3000; round++) {
#define BELOW(bound) random_below(&seed, bound)
        enum witness where = BELOW(2) ? LIVE : LOG;
        struct observations seen = {.signal = {where, "SIGX", signals[BELOW(COUNT_OF(signals))], (int)BELOW(9),
                                               BELOW(2) ? SENDER_KERNEL : BELOW(5)},
                                    .abort = {BELOW(2) ? where : SEEN_NOWHERE, BELOW(CHECK_HEAP_STRUCTURE + 1)},
                                    .calls = {where, BELOW(2) ? "callee" : NULL, .stage = BELOW(4),
                                              .has_caller = BELOW(2), .is_in_allocator = !BELOW(4),
                                              .is_freeing = BELOW(2)},
                                    .value = {BELOW(2) ? LIVE : SEEN_NOWHERE, BELOW(FLAW_DEAD_OBJECT + 1), "name"}};
        if (seen.signal.sender == SENDER_KERNEL && (seen.signal.number == SIGSEGV || seen.signal.number == SIGBUS))
            seen.fault = (struct seen_fault){where,
                                             BELOW(4),
                                             .has_address = BELOW(4),
                                             .has_pointer = BELOW(2),
                                             .address = addresses[BELOW(5)],
                                             addresses[BELOW(5)],
                                             BELOW(6)};
        const struct report *report = diagnosed(&seen);
        int kinds = 0;
        FOR_EACH (finding, &report->findings)
            kinds += finding->claim->kind && finding->text ? 1 : finding->text ? 0 : 2;
        if (kinds != 1 || !report->title || !report->summary || strpbrk(report->summary, "{}[]|"))
            cr_assert_fail("round %d: %s: %s", round, facts_of(report), report->summary);
    }
}

Test(rules, only_what_the_library_wrote_tells_which_check_failed)
{
    static const struct {
        const char *message;
        enum failed_check check;
    } messages[] = {{"free(): invalid pointer", CHECK_POINTER_OR_HEADER},
                    {"corrupted size vs. prev_size", CHECK_HEAP_STRUCTURE},
                    {"corrupted : a.c:3: double free: Assertion `malloc(): corrupted' failed.", CHECK_ASSERTION},
                    {"Fatal glibc error: mutex.c:94 (lock): assertion failed: owner == 0", CHECK_ASSERTION},
                    {"*** longjmp causes uninitialized stack frame ***: corrupted malloc", CHECK_UNKNOWN}};
    for (size_t i = 0; i < COUNT_OF(messages); i++) {
        struct report *report = report_create(test_arena());
        report->seen.abort = (struct seen_abort){LIVE, .message = messages[i].message};
        glibc_message_read(report);
        cr_expect_eq(report->seen.abort.check, messages[i].check, "%s", messages[i].message);
    }
}

Test(rules, a_datum_is_never_read_as_a_template)
{
    struct finding finding = {.name = "{size}|[x]", .count = KNOWN(1)};
    cr_assert_str_eq(template_fill(test_arena(), "{size}|{name}[ of {size}| in {count:row}][{file}]", &finding),
                     "{size}|[x] in 1 row");
    cr_assert_null(template_fill(test_arena(), "{size}|[a]{file}", &finding));
}
