#include "core/diagnose/rules.h"

#include <string.h>

#define ABOUT(record) offsetof(struct observations, record)

enum { WAITERS_MAX = 8 };

// clang-format off
const struct finding_rule finding_rules[] = {
    {ASKS_ALONE, ABOUT(memory_error),   rerun_memory_error},
    {ASKS_ALONE, ABOUT(race),           proved_race},
    {ASKS_ALONE, ABOUT(store),          watched_store},
    {ASKS_ALONE, ABOUT(helper_message), helper_message},
    {ASKS_ALONE, ABOUT(fatal_message),  fatal_message},
    {ASKS_EVENT, ABOUT(guard),          guard_stopped},
    {ASKS_ALONE, ABOUT(value),          bad_value},

    {ASKS_EVENT, ABOUT(announcement),   announced_event},
    {ASKS_EVENT, ABOUT(loader),         loader_failed},
    {ASKS_EVENT, ABOUT(death),          unreported_death},
    {ASKS_EVENT, ABOUT(error),          exception_as_error},
    {ASKS_EVENT, ABOUT(error),          reported_error},
    {ASKS_EVENT, ABOUT(wait),           stuck_process},
    {ASKS_EVENT, ABOUT(signal),         signal_from_elsewhere},
    {ASKS_EVENT, ABOUT(instruction),    ran_off_end},
    {ASKS_EVENT, ABOUT(signal),         uncaught_exception},
    {ASKS_EVENT, ABOUT(signal),         allocator_aborted},
    {ASKS_EVENT, ABOUT(signal),         failed_check},
    {ASKS_EVENT, ABOUT(signal),         plain_abort},
    {ASKS_EVENT, ABOUT(signal),         broken_pipe},
    {ASKS_EVENT, ABOUT(signal),         signal_raised},
    {ASKS_EVENT, ABOUT(fault),          bus_error},
    {ASKS_EVENT, ABOUT(fault),          bad_jump},
    {ASKS_EVENT, ABOUT(fault),          fault_without_address},
    {ASKS_EVENT, ABOUT(stack_end),      stack_overflow},
    {ASKS_EVENT, ABOUT(fault),          misaligned_access},
    {ASKS_EVENT, ABOUT(fault),          allocator_faulted},
    {ASKS_EVENT, ABOUT(fault),          null_access},
    {ASKS_EVENT, ABOUT(fault),          read_only_write},
    {ASKS_EVENT, ABOUT(fault),          bad_address},
    {ASKS_EVENT, ABOUT(signal),         arithmetic_failed},
    {ASKS_EVENT, ABOUT(signal),         instruction_refused},
    {ASKS_EVENT, ABOUT(signal),         other_signal},

    {ASKS_ALONE, ABOUT(duplicate),      defined_twice},
    {ASKS_ALONE, ABOUT(layout),         layouts_differ},
    {ASKS_ALONE, ABOUT(layout),         member_differs},
    {ASKS_ALONE, ABOUT(layout),         extra_member},
    {ASKS_ALONE, ABOUT(layout),         flags_differ},
    {ASKS_ALONE, ABOUT(unloaded),       library_gone},
    {ASKS_ALONE, ABOUT(unloaded),       key_destructor_gone},
    {ASKS_ALONE, ABOUT(target_flags),   other_processor},
    {ASKS_ALONE, ABOUT(shortage),       request_failed},
    {ASKS_ALONE, ABOUT(shortage),       limit_met},
    {ASKS_ALONE, ABOUT(lock_misuse),    called_without_lock},
    {ASKS_ALONE, ABOUT(thread_trouble), thread_trouble},
    {ASKS_ALONE, ABOUT(loader),         library_found},
    {ASKS_ALONE, ABOUT(loader),         other_copy},
    {ASKS_ALONE, ABOUT(dead_frame),     dead_frame},
    {ASKS_ALONE, ABOUT(value),          null_stream},
    {ASKS_ALONE, ABOUT(value),          null_in_caller},
    {ASKS_ALONE, ABOUT(value),          negative_length},
    {ASKS_ALONE, ABOUT(value),          null_nearby},
    {ASKS_ALONE, ABOUT(value),          null_source},
    {ASKS_ALONE, ABOUT(fault),          pointer_pattern},
    {ASKS_ALONE, ABOUT(block),          block_at_address},
    {ASKS_ALONE, ABOUT(block),          dangling_pointer},
    {ASKS_ALONE, ABOUT(signal),         noexcept_reached},
    {ASKS_ALONE, ABOUT(exception),      exception_in_hand},
    {ASKS_ALONE, ABOUT(exception),      more_exception_text},
    {ASKS_ALONE, ABOUT(exception),      translated_exception},
    {ASKS_ALONE, ABOUT(exception),      exception_group},
    {ASKS_ALONE, ABOUT(error),          failed_call},
    {ASKS_ALONE, ABOUT(error),          relative_path},
    {ASKS_ALONE, ABOUT(wait),           free_lock},
    {ASKS_ALONE, ABOUT(location),       logged_location},
    {ASKS_ALONE, ABOUT(location),       logged_variable},
    {ASKS_ALONE, ABOUT(abort),          logged_message},
    {ASKS_ALONE, ABOUT(announcement),   announced_race},
    {ASKS_ALONE, ABOUT(announcement),   more_leaks},
    {ASKS_ALONE, ABOUT(signal),         process_stage},
    {ASKS_ALONE, ABOUT(blank_global),   unconstructed_global},
    {ASKS_ALONE, ABOUT(fault),          fault_below_script},
    {ASKS_ALONE, ABOUT(calls),          helper_called},
    {ASKS_ALONE, ABOUT(fault),          memory_fault},
    {0},
};
// clang-format on

// Each is a finding as it stands.
static void waiters_add(struct arena *arena, const struct seen_wait *wait, struct findings *findings)
{
    size_t waiting = 0;
    FOR_EACH (waiter, &wait->waiters) {
        struct finding finding = {.witness = wait->where, .id = KNOWN(waiter->tid), .place = waiter->place};
        finding.claim = waiter->held_lock ? &THREAD_HOLDS_LOCK : &THREAD_WAITS;
        finding.name = waiter->held_lock ? waiter->held_lock : waiter->waits_for;
        if (waiter->held_lock || waiting++ < WAITERS_MAX)
            VECTOR_PUSH(arena, findings, finding);
    }
}

struct findings rules_apply(struct arena *arena, const struct observations *seen)
{
    struct findings findings = {0};
    unsigned answered = 0;
    for (const struct finding_rule *rule = finding_rules; rule->apply; rule++) {
        enum witness where;
        memcpy(&where, (const char *)seen + rule->record, sizeof where);
        bool is_open = rule->question == ASKS_ALONE || !(answered >> rule->question & 1);
        struct finding finding = where && is_open ? rule->apply(seen) : NOTHING;
        if (!finding.claim)
            continue;
        VECTOR_PUSH(arena, &findings, finding)->witness = where;
        answered |= 1U << rule->question;
    }
    waiters_add(arena, &seen->wait, &findings);
    return findings;
}
