// Only the reporter knows which line is the user's. So each new stack costs one reporter, which names its cause;
// stacks of one cause then share a count, and a known stack costs a table lookup.
#include "preload/record/errors.h"

#include "preload/crash/notice.h"
#include "preload/crash/startup.h"
#include "preload/record/ask.h"
#include "preload/record/lock.h"
#include "preload/wire/exceptions.h"

#include <string.h>

enum { STACKS_MAX = 256, STACK_DEPTH = 32, RECEIPT_BYTES = 4080, SAME_ERROR_MS = 1000 };
// Each exception costs a reporter, since the same stack may be another test's. Later ones are only counted.
enum { EXCEPTIONS_MAX = 1000 };

// Each is mapped when it is needed, since the program may have little room.
struct cause {
    uint64_t count, count_reported;
    char receipt[RECEIPT_BYTES];
};

struct error_log {
    long pid;
    bool is_full;
    size_t stack_count, cause_count, exception_count;
    uint64_t assertions, unreported_exceptions;
    struct {
        uint64_t key;
        struct cause *cause; // NULL if it is no error
    } stacks[STACKS_MAX];
    uint64_t identities[STACKS_MAX];
    struct cause *causes[STACKS_MAX];
    char answer[RECEIPT_BYTES];
};

static struct lock lock;
static struct error_log *error_log;
static bool has_ended;
static THREAD_LOCAL int64_t message_fresh_until_ms;

// A forked child starts with none.
static struct error_log *log_of_this_process(void)
{
    struct error_log *log = __atomic_load_n(&error_log, __ATOMIC_ACQUIRE);
    return log && log->pid == SYS(getpid) ? log : NULL;
}

static uint64_t stack_key(const struct wire_error *error, struct call_site site)
{
    uint64_t addresses[STACK_DEPTH],
        key = thread_record.push ? ((const struct wire_push *)thread_record.push)->origin : 0;
    for (size_t count = stack_capture(site, addresses, STACK_DEPTH); count;)
        key = (key ^ addresses[--count]) * 0x9e3779b97f4a7c15 + 1;
    // Tags name other places of the user's, which make it another error.
    bool is_in_tag = false;
    for (const char *at = (const char *)error->message; at && *at; at++) {
        is_in_tag = is_in_tag ? *at != '}' : at[0] == '{' && at[1] == '{';
        key = is_in_tag ? (key ^ (uint8_t)*at) * 0x100000001b3 : key;
    }
    return key;
}

static bool known_stack_count(struct error_log *log, uint64_t key)
{
    for (size_t i = 0; log && i < __atomic_load_n(&log->stack_count, __ATOMIC_ACQUIRE); i++) {
        if (log->stacks[i].key != key)
            continue;
        if (log->stacks[i].cause)
            __atomic_add_fetch(&log->stacks[i].cause->count, 1, __ATOMIC_RELAXED);
        return true;
    }
    return false;
}

static void stack_remember(struct error_log *log, uint64_t key, struct cause *cause)
{
    log->stacks[log->stack_count].key = key;
    log->stacks[log->stack_count].cause = cause;
    __atomic_add_fetch(&log->stack_count, 1, __ATOMIC_RELEASE);
    log->is_full |= log->stack_count == STACKS_MAX;
}

struct verdict {
    uint64_t flags;
    struct cause *cause; // NULL if the error has none, or the reporter has failed
};

static struct verdict reporter_ask(struct error_log *log, struct wire_error *error, struct call_site site)
{
    struct cause **fresh = &log->causes[log->cause_count], *cause = *fresh = *fresh ? *fresh : sys_map(sizeof *cause);
    error->known_causes = (uint64_t)log->identities;
    error->known_cause_count = log->cause_count;
    if (!cause ||
        !ask_for_report(&(struct question){WIRE_EVENT_ERROR, site, (uint64_t)error, 0, log->answer, RECEIPT_BYTES})) {
        log->is_full = true;
        return (struct verdict){0};
    }
    const char *at = log->answer;
    uint64_t flags = number_parse(&at, 10);
    log->is_full |= flags & WIRE_ERRORS_ARE_CAPPED;
    if (flags & (WIRE_IS_NO_ERROR | WIRE_IS_PAST_CAP))
        return (struct verdict){.flags = flags};
    at += *at != '\0';
    uint64_t identity = number_parse(&at, 16);
    size_t index = 0;
    while (index < log->cause_count && log->identities[index] != identity)
        index++;
    if (index == log->cause_count) {
        log->identities[log->cause_count++] = identity;
        log->is_full |= log->cause_count == STACKS_MAX;
        cause->count_reported = 1;
        line_add(&LINE_IN(cause->receipt), at + (*at != '\0'));
    }
    if (!(flags & WIRE_IS_DELIVERED))
        __atomic_add_fetch(&log->causes[index]->count, 1, __ATOMIC_RELAXED);
    return (struct verdict){flags, log->causes[index]};
}

// With the lock held.
static struct error_log *log_open(void)
{
    struct error_log *log = log_of_this_process();
    if (!log && (log = sys_map(sizeof *log))) {
        log->pid = SYS(getpid);
        __atomic_store_n(&error_log, log, __ATOMIC_RELEASE);
    }
    return log;
}

static void error_count(struct wire_error error, struct call_site site)
{
    uint64_t key = stack_key(&error, site);
    struct error_log *log = log_of_this_process();
    if (known_stack_count(log, key) || (log && log->is_full))
        return;
    uint64_t mask = lock_take(&lock);
    log = log_open();
    if (log && !known_stack_count(log, key) && !log->is_full) {
        struct verdict verdict = reporter_ask(log, &error, site);
        if (verdict.cause)
            stack_remember(log, verdict.flags & WIRE_STACK_IS_SHARED ? ~key : key, verdict.cause);
    }
    lock_release(&lock, mask);
}

static bool exception_count(struct wire_error error, struct call_site site)
{
    uint64_t key = stack_key(&error, site);
    if (known_stack_count(log_of_this_process(), key))
        return false;
    uint64_t mask = lock_take(&lock);
    struct error_log *log = log_open();
    struct verdict verdict = {.flags = WIRE_IS_PAST_CAP};
    if (log && log->exception_count < EXCEPTIONS_MAX && log->cause_count < STACKS_MAX)
        verdict = reporter_ask(log, &error, site);
    if (log) {
        log->exception_count += !(verdict.flags & WIRE_IS_NO_ERROR);
        log->unreported_exceptions += !!(verdict.flags & WIRE_IS_PAST_CAP);
    }
    // These must leave room for errors.
    if (log && (verdict.flags & WIRE_IS_NO_ERROR) && !(verdict.flags & WIRE_STACK_IS_SHARED) &&
        log->stack_count < STACKS_MAX / 2)
        stack_remember(log, key, NULL);
    lock_release(&lock, mask);
    return !(verdict.flags & WIRE_IS_NO_ERROR);
}

bool error_report(struct wire_error error, struct call_site site)
{
    bool ends_message = !error.message && error.exit_status && sys_now_ms() < message_fresh_until_ms;
    if (!startup.enabled || has_ended || ends_message)
        return true;
    if (error.fate)
        return exception_count(error, site);
    error_count(error, site);
    if (error.message)
        message_fresh_until_ms = sys_now_ms() + SAME_ERROR_MS;
    return true;
}

void assertion_count(void)
{
    uint64_t mask = lock_take(&lock);
    struct error_log *log = log_open();
    if (log)
        log->assertions++;
    lock_release(&lock, mask);
}

void errors_end(void)
{
    has_ended = true;
}

void error_move_on(void)
{
    message_fresh_until_ms = 0;
}

static void tally_tell(struct error_log *log)
{
    if (is_under_run() && (log->assertions || log->unreported_exceptions)) {
        struct wire_notice notice;
        notice_start(&notice, NOTICE_TALLY);
        notice.number = log->assertions;
        notice.code_offset = log->unreported_exceptions;
        notice_send(&notice);
    } else if (log->unreported_exceptions) {
        ask_for_report(&(struct question){.type = WIRE_EVENT_RECOUNT, .number = log->unreported_exceptions});
    }
    log->assertions = log->unreported_exceptions = 0;
}

__attribute__((destructor)) void error_counts_flush(void)
{
    struct error_log *log = error_log && startup.enabled ? log_of_this_process() : NULL;
    if (!log)
        return;
    uint64_t mask = lock_take(&lock);
    for (size_t i = 0; i < log->cause_count; i++) {
        struct cause *cause = log->causes[i];
        if (cause->count > cause->count_reported) {
            cause->count_reported = cause->count;
            ask_for_report(&(struct question){
                .type = WIRE_EVENT_RECOUNT, .subject = (uint64_t)cause->receipt, .number = cause->count});
        }
    }
    tally_tell(log);
    lock_release(&lock, mask);
}
