#include "core/symbolize/log_signal.h"

#include "core/arch/architecture.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/symbolize/placement.h"

#include <signal.h>

bool frame_is_trampoline(const struct module *module, const struct frame *frame)
{
    size_t size = 0;
    const uint8_t *code = module_bytes(module, frame->offset + 1, &size);
    return code && size >= SIGNAL_RETURN_SIZE && architecture.code_is_signal_return(code);
}

bool frame_may_be_interrupted(const struct report *report, const struct frames *frames, const struct frame *frame)
{
    if (report->has_unmarked_handler && (frame == frames->items || !frame[-1].module))
        return true;
    return frame > frames->items && path_is_libc(frame[-1].module);
}

void handler_drop(struct report *report, struct frames *resolved)
{
    resolved->count = 0;
    report->has_unmarked_handler = false;
    if (report_is_mere_stack(report))
        report->seen.announcement.what = ANNOUNCED_HANDLERS_STACK;
}

void trap_identify(struct report *report, const struct module *module, const struct frame *frame)
{
    struct instruction instruction;
    bool may_be_trap = report->seen.signal.number == SIGILL || report->seen.signal.number == SIGTRAP;
    if (may_be_trap && module_instruction_at(module, frame->offset, &instruction) &&
        instruction.operation == OPERATION_TRAP)
        report->seen.instruction = (struct seen_instruction){SEEN_IN_LOG, .is_trap = true};
}

bool frame_is_interrupted(struct report *report, const struct frames *frames, const struct frame *original,
                          const struct module *module, const struct frame *frame)
{
    if ((!report_is_mere_stack(report) && !report->has_unmarked_handler) || !module->elf ||
        !frame_may_be_interrupted(report, frames, original) || frame_is_trampoline(module, frame) ||
        (original > frames->items && text_equal(frame->module, original[-1].module)))
        return false;
    if (!module_has_call_ending_at(module, frame->offset))
        return !path_is_libc(frame->module);
    if (path_is_libc(frame->module))
        return false;
    if (report->has_unmarked_handler && (original == frames->items || !original[-1].function))
        report_note(report, "The log does not say whether the signal came within this line's call, or just after it.");
    report->has_unmarked_handler = false;
    return false;
}
