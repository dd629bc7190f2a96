// Assertions, the C library's checks, C++ exceptions, and a project's own die().
#include "core/base/text.h"
#include "core/diagnose/rules.h"

#include <signal.h>

// Process 1 cannot kill itself, so there abort ends in a fault.
bool is_aborting(const struct observations *seen)
{
    const struct seen_signal *signal = &seen->signal;
    bool is_own = signal->where && signal->sender != SENDER_OTHER && !seen->instruction.is_past_end;
    return is_own && (signal->number == SIGABRT || seen->calls.is_in_abort);
}

enum failed_check check_that_failed(const struct observations *seen)
{
    if (!is_aborting(seen))
        return CHECK_UNKNOWN;
    return seen->abort.check ? seen->abort.check : seen->calls.check;
}

static bool is_uncaught(const struct observations *seen)
{
    return is_aborting(seen) &&
           (seen->exception.is_failure || (seen->calls.is_throwing && seen->calls.is_in_terminate));
}

static bool has_own_message(const struct observations *seen)
{
    return seen->abort.message || seen->error.message || seen->exception.type;
}

struct finding uncaught_exception(const struct observations *seen)
{
    const char *callee = seen->calls.callee;
    bool is_runtimes =
        text_starts(callee, "__") || text_starts(callee, "_Unwind") || text_among(callee, "std::terminate abort");
    if (!is_uncaught(seen))
        return NOTHING;
    return (struct finding){&EXCEPTION_UNCAUGHT, .name = seen->exception.type, .function = is_runtimes ? NULL : callee,
                            .quote = seen->exception.text};
}

struct finding failed_check(const struct observations *seen)
{
    const char *callee = seen->calls.callee;
    enum failed_check check = check_that_failed(seen);
    if (check == CHECK_STACK_CANARY)
        return (struct finding){.claim = &STACK_SMASHED};
    if (check == CHECK_FORTIFIED_SIZE)
        return (struct finding){&FORTIFIED_OVERFLOW, .function = callee};
    if (check != CHECK_ASSERTION)
        return NOTHING;
    const char *inside = seen->calls.is_callee_assert ? NULL : callee;
    const char *whole_message = inside ? NULL : seen->abort.message;
    return (struct finding){&ASSERTION_FAILED, .function = inside,
                            .quote = seen->abort.assertion ? seen->abort.assertion : whole_message};
}

struct finding plain_abort(const struct observations *seen)
{
    const struct seen_calls *calls = &seen->calls;
    const char *callee = text_among(calls->callee, "abort std::terminate") ? NULL : calls->callee;
    if (!is_aborting(seen))
        return NOTHING;
    if (calls->is_pure_virtual)
        return (struct finding){.claim = &PURE_VIRTUAL_CALLED};
    if (calls->is_in_terminate)
        return (struct finding){&TERMINATE_CALLED, .function = callee};
    if (calls->helper && !has_own_message(seen))
        return (struct finding){.claim = &ABORT_THROUGH_HELPER};
    bool has_raised = text_among(callee, "raise kill pthread_kill");
    return (struct finding){has_raised ? &ABORT_RAISED : &ABORT_CALLED, .function = callee,
                            .quote = seen->abort.message};
}

struct finding noexcept_reached(const struct observations *seen)
{
    return is_uncaught(seen) && seen->calls.has_reached_noexcept ? (struct finding){.claim = &NOEXCEPT_REACHED}
                                                                 : NOTHING;
}

struct finding exception_in_hand(const struct observations *seen)
{
    if (is_uncaught(seen) || (!is_aborting(seen) && !seen->announcement.where))
        return NOTHING;
    const struct claim *present = seen->exception.is_unwinding ? &EXCEPTION_UNWINDING : &EXCEPTION_IN_HAND;
    return (struct finding){is_aborting(seen) ? present : &EXCEPTION_IN_LOG, .name = seen->exception.type,
                            .quote = seen->exception.text};
}

struct finding helper_message(const struct observations *seen)
{
    const char *text = seen->helper_message.text;
    bool is_repeated = text_contains(seen->abort.message, text) || text_contains(seen->error.message, text) ||
                       text_contains(seen->exception.text, text);
    if (is_repeated)
        return NOTHING;
    return (struct finding){has_own_message(seen) ? &HELPER_ALSO_SAID : &HELPER_SAID, .function = seen->calls.helper,
                            .quote = text};
}

struct finding helper_called(const struct observations *seen)
{
    return seen->calls.helper ? (struct finding){&HELPER_CALLED, .function = seen->calls.helper} : NOTHING;
}
