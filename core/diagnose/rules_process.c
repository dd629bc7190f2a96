// Errors, hangs, deaths with no report, and how far the program had got.
#include "core/diagnose/rules.h"

struct finding reported_error(const struct observations *seen)
{
    const struct seen_error *error = &seen->error;
    if (!error->exit_status)
        return (struct finding){&ERROR_REPORTED, .function = error->function, .quote = error->message};
    return (struct finding){&EXIT_FAILED, .id = KNOWN(error->exit_status), .quote = error->message,
                            .remark = error->failed_call, .name = error->error_name};
}

struct finding failed_call(const struct observations *seen)
{
    const struct seen_error *error = &seen->error;
    if (!error->failed_call || !error->message)
        return NOTHING;
    return (struct finding){&CALL_FAILED, .quote = error->failed_call, .name = error->error_name};
}

struct finding relative_path(const struct observations *seen)
{
    return seen->error.folder ? (struct finding){&PATH_IS_RELATIVE, .file = seen->error.folder} : NOTHING;
}

struct finding stuck_process(const struct observations *seen)
{
    const struct seen_wait *wait = &seen->wait;
    if (wait->deadlocked_threads > 2)
        return (struct finding){&RING_DEADLOCKED, .count = KNOWN(wait->deadlocked_threads)};
    if (wait->deadlocked_threads)
        return (struct finding){.claim = wait->deadlocked_threads == 1 ? &SELF_DEADLOCKED : &PAIR_DEADLOCKED};
    if (!wait->system_call)
        return (struct finding){&STILL_RUNNING, .seconds = wait->seconds};
    return (struct finding){wait->is_for_mutex ? &WAITS_FOR_MUTEX : &WAITS_IN_CALL, .seconds = wait->seconds,
                            .function = seen->calls.callee ? seen->calls.callee : wait->system_call};
}

struct finding free_lock(const struct observations *seen)
{
    return seen->wait.free_lock ? (struct finding){&LOCK_IS_FREE, .name = seen->wait.free_lock} : NOTHING;
}

struct finding unreported_death(const struct observations *seen)
{
    const struct seen_death *death = &seen->death;
    if (death->peak_mib.is_known && death->where == SEEN_IN_LOG)
        return (struct finding){&LOGGED_OUT_OF_MEMORY, .count = death->peak_mib,
                                .remark = death->is_of_control_group ? "its control group has met its limit" : NULL};
    if (death->peak_mib.is_known)
        return (struct finding){&OUT_OF_MEMORY, .count = death->peak_mib,
                                .remark = death->is_peak_a_bound ? "at most" : NULL};
    if (death->is_report_lost || death->is_report_damaged)
        return (struct finding){death->is_report_lost ? &REPORT_LOST : &REPORT_DAMAGED, .name = death->signal};
    if (death->obstacle)
        return (struct finding){&DIED_WITHOUT_SHIM, .name = death->signal, .remark = death->obstacle};
    return (struct finding){death->was_started_unseen ? &DIED_UNSEEN : &DIED_PAST_SHIM, .name = death->signal};
}

struct finding process_stage(const struct observations *seen)
{
    static const struct claim *const claims[] = {[STAGE_BEFORE_MAIN] = &BEFORE_MAIN,
                                                 [STAGE_EXIT] = &DURING_EXIT,
                                                 [STAGE_OTHER_THREADS_EXIT] = &DURING_OTHER_THREADS_EXIT};
    bool is_own = seen->signal.sender == SENDER_KERNEL || seen->signal.sender == SENDER_ITSELF;
    return is_own && seen->guard.stop != GUARD_AT_EXIT ? (struct finding){.claim = claims[seen->calls.stage]} : NOTHING;
}

struct finding unconstructed_global(const struct observations *seen)
{
    bool explains = seen->calls.stage == STAGE_BEFORE_MAIN && !seen->value.name;
    return explains ? (struct finding){&NOT_CONSTRUCTED, .expression = seen->blank_global.name} : NOTHING;
}
