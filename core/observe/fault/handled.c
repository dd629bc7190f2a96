// A signal frame does not say which signal it is for. Its siginfo is written only for a handler with SA_SIGINFO, and is
// otherwise whatever lay there; its trap record may be that of an earlier fault. So the interrupted code must agree.
#include "core/observe/fault/handled.h"

#include "core/base/signals.h"
#include "core/base/text.h"
#include "core/observe/fault/fault.h"
#include "core/stack/code.h"
#include "core/stack/report_frames.h"

enum { HANDLER_FRAMES_MAX = 256 };

struct interruption {
    const struct registers *registers;
    siginfo_t saved, trap;
    enum page_fault page_fault;
    const struct stack_frame *caller; // of the interrupted function, or NULL
};

static bool saved_fault_is_fresh(const struct interruption *at)
{
    const siginfo_t *saved = &at->saved;
    if (!signal_is_fault(saved))
        return false;
    if (saved->si_code == SI_KERNEL)
        return at->trap.si_code == SI_KERNEL && at->trap.si_signo == saved->si_signo;
    if (saved->si_signo == SIGSEGV || saved->si_signo == SIGBUS)
        return (at->page_fault != PAGE_FAULT_UNKNOWN || at->trap.si_code == BUS_ADRALN) &&
               saved->si_addr == at->trap.si_addr;
    return (uint64_t)saved->si_addr == at->registers->values[REGISTER_PC];
}

// The signal that the access would give now. si_signo is 0 if it would succeed, as after a collector's handler.
static siginfo_t page_fault_replay(struct target *target, const struct interruption *at)
{
    siginfo_t fault = at->trap;
    const struct mapping *mapping = target_mapping(target, (uint64_t)fault.si_addr);
    char byte;
    if (!mapping)
        return fault;
    bool is_allowed = at->page_fault == PAGE_FAULT_READ    ? mapping->readable
                      : at->page_fault == PAGE_FAULT_WRITE ? mapping->writable
                                                           : mapping->executable;
    if (!is_allowed)
        fault.si_code = SEGV_ACCERR;
    else if (target_read(target, (uint64_t)fault.si_addr, &byte, sizeof byte))
        fault.si_signo = 0;
    else if (text_starts(mapping->path, "/"))
        fault = (siginfo_t){.si_signo = SIGBUS, .si_code = BUS_ADRERR, .si_addr = fault.si_addr};
    return fault;
}

static bool fault_recover(struct examination *examination, const struct interruption *at, siginfo_t *fault)
{
    struct instruction next = {0};
    code_instruction_at(examination->space, at->registers->values[REGISTER_PC], &next);
    if (next.trap_signal)
        *fault = (siginfo_t){.si_signo = next.trap_signal,
                             .si_code = next.trap_signal == SIGILL ? ILL_ILLOPC : TRAP_BRKPT,
                             .si_addr = (void *)next.address};
    else if (saved_fault_is_fresh(at))
        *fault = at->saved;
    else
        *fault = at->page_fault == PAGE_FAULT_UNKNOWN ? at->trap : page_fault_replay(examination->target, at);
    return fault->si_signo && fault_fits_instruction(examination, fault, at->registers);
}

static bool is_in_libc_abort(struct space *space, const struct stack_frame *frame)
{
    const struct image *libc = space_libc(space);
    const struct symbol *function =
        libc ? module_function_at(libc->module, stack_frame_address(frame) - libc->bias) : NULL;
    return function && text_equal(function->name, "abort");
}

// A thread gets a signal that it sends itself as the system call returns. For tgkill the registers show which. Before
// glibc 2.34, raise blocks all signals around that call, so abort's arrives one call later.
static bool raised_signal_recover(struct examination *examination, const struct interruption *at, siginfo_t *raised)
{
    const struct target *target = examination->target;
    const uint64_t *values = at->registers->values;
    struct instruction call;
    if (values[REGISTER_RESULT] != 0 ||
        !code_instruction_at(examination->space, values[REGISTER_PC] - SYSTEM_CALL_SIZE, &call) ||
        call.operation != OPERATION_SYSTEM_CALL)
        return false;
    *raised = at->saved;
    if (at->caller && is_in_libc_abort(examination->space, at->caller))
        *raised = (siginfo_t){.si_signo = SIGABRT, .si_code = SI_TKILL, .si_pid = target->pid};
    bool has_lost_first = REGISTER_FIRST_ARGUMENT == REGISTER_RESULT;
    if ((has_lost_first || values[REGISTER_FIRST_ARGUMENT] == (uint64_t)target->pid) &&
        values[REGISTER_SECOND_ARGUMENT] == (uint64_t)target->threads.items[0].tid)
        *raised =
            (siginfo_t){.si_signo = (int)values[REGISTER_THIRD_ARGUMENT], .si_code = SI_TKILL, .si_pid = target->pid};
    return (raised->si_code == SI_TKILL || raised->si_code == SI_USER) && raised->si_pid == target->pid &&
           (raised->si_signo == SIGABRT || raised->si_signo == target->signal.si_signo ||
            (!target->signal.si_signo && signal_is_crash(raised->si_signo)));
}

static void handler_note(struct examination *examination, size_t handler_frames)
{
    struct report *report = examination->report;
    const siginfo_t *ending = &examination->target->signal;
    const char *name = signal_name(report->arena, ending->si_signo);
    if (!signal_is_fault(ending)) {
        report_note(report, "The program's own handler ran, and then ended it with %s.", name);
        return;
    }
    struct frames frames =
        frames_from_stack(examination, &(struct stack_frames){examination->stack.frames.items, handler_frames, 0});
    const struct frame *frame = frames.items;
    while (!frame->file && frame < frames.items + frames.count - 1)
        frame++;
    report_note(report, "The program's own handler ran, and itself faulted with %s, at %s.", name,
                frame_place(report->arena, frame->file ? frame : frames.items, report->process.start_directory));
}

static bool interruption_read(struct target *target, const struct stack_frame *frame, struct interruption *at)
{
    uint64_t words[MCONTEXT_WORDS];
    if (!frame->signal_frame ||
        !target_read(target, frame->signal_frame + SIGNAL_FRAME_SIGINFO, &at->saved, sizeof at->saved) ||
        !target_read(target, frame->signal_frame + SIGNAL_FRAME_REGISTERS, words, sizeof words))
        return false;
    at->registers = &frame->registers;
    at->trap = architecture.mcontext_last_trap(words);
    at->page_fault = architecture.mcontext_page_fault(words);
    return true;
}

bool handled_trap_replay(struct examination *examination)
{
    struct target *target = examination->target;
    struct interruption at = {.trap = target->last_trap, .page_fault = target->page_fault};
    siginfo_t fault = at.page_fault == PAGE_FAULT_UNKNOWN ? (siginfo_t){0} : page_fault_replay(target, &at);
    if (fault.si_signo)
        target->signal = fault;
    return fault.si_signo;
}

size_t handled_signal_take(struct examination *examination)
{
    struct target *target = examination->target;
    const struct stack_frames *frames = &examination->stack.frames;
    struct interruption at;
    siginfo_t first;
    for (size_t i = frames->count < HANDLER_FRAMES_MAX ? frames->count : HANDLER_FRAMES_MAX; i-- > 1;) {
        at.caller = i + 1 < frames->count ? &frames->items[i + 1] : NULL;
        if (!interruption_read(target, &frames->items[i], &at) ||
            (!raised_signal_recover(examination, &at, &first) && !fault_recover(examination, &at, &first)))
            continue;
        if (target->signal.si_signo)
            handler_note(examination, i);
        target->signal = first;
        target->page_fault = at.page_fault;
        return i;
    }
    return 0;
}

bool handled_signal_find(struct examination *examination)
{
    struct target *target = examination->target;
    struct stack_frames *frames = &examination->stack.frames;
    size_t interrupted = handled_signal_take(examination);
    if (interrupted) {
        *frames = (struct stack_frames){frames->items + interrupted, frames->count - interrupted, 0};
        frames->items[0].signal_frame = 0;
        return true;
    }
    // A handler that raises its own signal again has it delivered as it returns, back at the faulting instruction.
    siginfo_t first;
    struct interruption at = {&frames->items[0].registers, {0}, target->last_trap, target->page_fault, NULL};
    if (target->signal.si_code <= 0 && target->signal.si_pid == target->pid &&
        fault_recover(examination, &at, &first)) {
        handler_note(examination, 0);
        target->signal = first;
        return true;
    }
    return false;
}
