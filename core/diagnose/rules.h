// From observations to findings, for crashes and logs alike. A rule reaches neither the report nor any source text.
#pragma once

#include "core/diagnose/claims.h"
#include "core/report/observations.h"

#define NOTHING ((struct finding){0})

// Its claim is NULL if it finds nothing. It is asked only if the record that it is about was seen.
typedef struct finding rule_function(const struct observations *seen);

// Of the rules that answer one question, only the first that finds something counts.
enum question { ASKS_ALONE, ASKS_EVENT };

struct finding_rule {
    enum question question;
    size_t record; // its offset in the observations
    rule_function *apply;
};

// The most telling come first. It ends in one without a function.
extern const struct finding_rule finding_rules[];

struct findings rules_apply(struct arena *arena, const struct observations *seen);

// In rules_NAME.c, in the order of the lines.
rule_function signal_from_elsewhere, ran_off_end, signal_raised, arithmetic_failed, instruction_refused, other_signal;
rule_function bus_error, bad_jump, fault_without_address, stack_overflow, misaligned_access, null_access,
    read_only_write, bad_address, fault_below_script, pointer_pattern, memory_fault;
rule_function uncaught_exception, failed_check, plain_abort, noexcept_reached, exception_in_hand, helper_message,
    helper_called;
rule_function guard_stopped, rerun_memory_error, allocator_aborted, allocator_faulted, block_at_address,
    dangling_pointer;
rule_function exception_as_error, more_exception_text, translated_exception, exception_group;
rule_function bad_value, null_stream, null_nearby, null_in_caller, negative_length, null_source, dead_frame,
    watched_store, proved_race;
rule_function reported_error, failed_call, relative_path, stuck_process, free_lock, unreported_death, process_stage,
    unconstructed_global;
rule_function announced_event, announced_race, more_leaks, logged_location, logged_variable, logged_message;
rule_function layouts_differ, member_differs, extra_member, flags_differ, defined_twice, library_gone,
    key_destructor_gone, other_processor, request_failed, limit_met, called_without_lock, thread_trouble, fatal_message,
    broken_pipe, loader_failed, library_found, other_copy;

// What several rules ask.
bool is_aborting(const struct observations *seen);
// By the message, or else by the frames.
enum failed_check check_that_failed(const struct observations *seen);
// With the callee, the access and its address.
struct finding access_finding(const struct claim *claim, const struct observations *seen);
