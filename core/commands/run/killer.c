#include "core/commands/run/killer.h"

#include "core/base/path.h"
#include "core/base/text.h"
#include "core/commands/run/descendants.h"
#include "core/inspect/isolated.h"
#include "core/report/interpreter.h"
#include "core/target/proc.h"

enum { ANCESTORS_MAX = 1000 };

static bool is_ancestor(int ancestor, int pid)
{
    for (int count = 0; pid > 1 && count < ANCESTORS_MAX; count++)
        if ((pid = process_parent(pid)) == ancestor)
            return true;
    return false;
}

static bool frame_is_runners(const struct frame *frame)
{
    if (frame_is_script(frame))
        return frame_role(frame) == FRAME_RUNS_TESTS;
    const char *module = frame->module ? path_name(frame->module) : NULL;
    return text_starts(module, "libcriterion.") || text_starts(module, "libcheck.") ||
           text_starts(frame->function, "bxfi_") || text_equal(frame->function, "srunner_run_tagged");
}

// One byte: whether it is a runner. A test may well expect its own child to time out.
static void verdict_pack(struct report *report, struct buffer *packed, void *argument)
{
    (void)argument;
    bool is_runner = false;
    FOR_EACH (thread, &report->threads)
        FOR_EACH (frame, &thread->frames)
            is_runner |= frame_is_runners(frame);
    buffer_repeat(packed, (char)(is_runner && !report->test), 1);
}

bool killer_is_runner(const struct settings *settings, int killer, int victim)
{
    SCOPED_ARENA(arena);
    const char *program = path_name(proc_read(arena, "/proc/%d/cmdline", killer).text);
    if (!is_ancestor(killer, victim) || text_among(program, "sh dash bash zsh"))
        return false;
    if (text_among(program, "timeout ctest cargo-nextest process-wrapper linux-sandbox"))
        return true;
    struct buffer packed = buffer_in(arena);
    return live_process_inspect((struct live_job){settings, killer, .pack = verdict_pack}, &packed,
                                &(struct error){0}) &&
           packed.text[0];
}
