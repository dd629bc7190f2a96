// Who sent the signal, and what the processor refused.
#include "core/base/signals.h"
#include "core/diagnose/rules.h"

struct finding signal_from_elsewhere(const struct observations *seen)
{
    const struct seen_signal *signal = &seen->signal;
    struct amount sender = {signal->sender_pid, signal->sender_pid != 0};
    if (signal->sender == SENDER_OTHER)
        return (struct finding){&SIGNAL_FROM_OUTSIDE, .name = signal->name, .id = sender, .quote = signal->sender_name};
    if (signal->sender == SENDER_HANDLER)
        return (struct finding){.claim = &HANDLER_ABORTED};
    if (signal->sender != SENDER_UNKNOWN)
        return NOTHING;
    if (signal->number == SIGABRT)
        return seen->calls.is_in_allocator ? NOTHING : (struct finding){.claim = &ABORT_ARRIVED};
    return (struct finding){&SIGNAL_FROM_A_PROCESS, .name = signal->name};
}

struct finding ran_off_end(const struct observations *seen)
{
    if (!seen->instruction.is_past_end)
        return NOTHING;
    return (struct finding){seen->instruction.may_lack_return ? &RETURN_MISSING : &RAN_OFF_END,
                            .function = seen->calls.innermost};
}

struct finding signal_raised(const struct observations *seen)
{
    return seen->signal.sender == SENDER_ITSELF ? (struct finding){&SIGNAL_RAISED, .name = seen->signal.name} : NOTHING;
}

struct finding arithmetic_failed(const struct observations *seen)
{
    static const char *const traps[] = {[FPE_FLTOVF] = "overflow",
                                        [FPE_FLTUND] = "underflow",
                                        [FPE_FLTRES] = "inexact result",
                                        [FPE_FLTINV] = "invalid operation"};
    size_t code = (size_t)seen->signal.code;
    if (seen->signal.number != SIGFPE)
        return NOTHING;
    if (seen->instruction.division == DIVISION_BY_ZERO)
        return (struct finding){&INTEGER_DIVIDED_BY_ZERO, .expression = seen->value.name};
    if (seen->instruction.division == DIVISION_OVERFLOW)
        return (struct finding){.claim = &DIVISION_OVERFLOWED};
    if (code < COUNT_OF(traps) && traps[code])
        return (struct finding){&FLOAT_TRAPPED, .name = traps[code]};
    return (struct finding){.claim = code == FPE_FLTDIV ? &FLOAT_DIVIDED_BY_ZERO : &ARITHMETIC_FAILED};
}

struct finding instruction_refused(const struct observations *seen)
{
    const struct seen_instruction *instruction = &seen->instruction;
    if (instruction->is_trap)
        return (struct finding){.claim = instruction->may_lack_return ? &TRAP_OR_MISSING_RETURN : &TRAP_REACHED};
    if (seen->signal.number != SIGILL)
        return NOTHING;
    bool is_undecodable = instruction->where && !instruction->mnemonic;
    return (struct finding){is_undecodable ? &NO_INSTRUCTION : &INSTRUCTION_REFUSED, .name = instruction->mnemonic};
}

struct finding other_signal(const struct observations *seen)
{
    const struct seen_signal *signal = &seen->signal;
    if (signal->number == SIGTRAP)
        return (struct finding){.claim = &BREAKPOINT_REACHED};
    if (signal->number == SIGSYS)
        return (struct finding){&SYSTEM_CALL_REFUSED, .name = signal->refused_call};
    return (struct finding){signal->where == SEEN_IN_LOG ? &SIGNAL_ENDED_IT : &SIGNAL_FROM_KERNEL,
                            .name = signal->name};
}
