#include "core/observe/fault/leaving_handler.h"

#include "core/base/path.h"
#include "core/base/text.h"
#include "core/observe/fault/handled.h"
#include "preload/wire/protocol.h"

// NULL for any other code. A stripped library has no name for its handler.
static const char *framework_at(struct examination *examination, const struct stack_frame *frame)
{
    uint64_t address = stack_frame_address(frame);
    const struct image *image = space_image_at(examination->space, address);
    if (!image)
        return NULL;
    const char *file = path_name(image->module->path);
    const struct symbol *function = module_function_at(image->module, address - image->bias);
    const char *name = function ? function->name : NULL;
    if (text_starts(file, "libboost_") || text_contains(name, "boost_execution_monitor"))
        return "Boost.Test";
    bool is_linked_in =
        text_equal(name, "exception_handler") && module_symbol_address(image->module, "_cmocka_run_group_tests", false);
    return text_starts(file, "libcmocka.") || is_linked_in ? "cmocka" : NULL;
}

// That of the innermost handler.
static const char *handler_framework(struct examination *examination)
{
    const struct stack_frames *frames = &examination->stack.frames;
    for (size_t i = 1; i < frames->count; i++)
        if (frames->items[i].signal_frame)
            return framework_at(examination, &frames->items[i - 1]);
    return NULL;
}

enum handler_verdict leaving_handler_judge(struct examination *examination, struct leaving leaving)
{
    struct target_thread *thread = examination->target->threads.items;
    examination->stack = stack_unwind(examination->arena, examination->stepper, &thread->registers, leaving.is_exact);
    const char *framework = leaving.is_jump ? handler_framework(examination) : NULL;
    if (leaving.is_jump && !framework)
        return HANDLER_IS_INNOCENT;
    size_t interrupted = handled_signal_take(examination);
    if (!interrupted)
        return framework ? HANDLER_HAS_NO_FAULT : HANDLER_IS_INNOCENT;
    thread->registers = examination->stack.frames.items[interrupted].registers;
    thread->context = examination->stack.frames.items[interrupted].signal_frame + SIGNAL_FRAME_REGISTERS;
    if (framework)
        report_note(examination->report, "%s caught the signal, and ended the test.", framework);
    else if (leaving.status == WIRE_NO_STATUS)
        report_note(examination->report, "The program's own handler ran, and did not return.");
    else
        report_note(examination->report, "The program's own handler ran, and then exited with status %d.",
                    leaving.status);
    return HANDLER_GIVES_UP;
}
