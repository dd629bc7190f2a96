#include "core/base/text.h"
#include "core/runtime/glibc/locks.h"
#include "core/runtime/glibc/messages.h"
#include "core/runtime/runtime.h"

enum { MESSAGE_MAX = 8 << 10 };

// A static program has no file of libc's to tell it by, and the readers check what they find.
static bool detect(struct examination *examination)
{
    return examination->target->mappings.count;
}

// glibc leaves the text of assert, its heap checks, fortify and the stack protector behind; so does GLib's assert.
static void abort_message_read(struct examination *examination)
{
    struct target *target = examination->target;
    struct report *report = examination->report;
    // Process 1 cannot kill itself, so there abort() ends in a fault.
    bool is_abort = target->signal.si_signo == SIGABRT || frames_find(report_frames(report), 1, "abort");
    if (!is_abort || report->seen.signal.sender == SENDER_OTHER || target->is_private)
        return;
    uint64_t own = target_word(target, image_export(space_libc(examination->space), "__abort_msg"));
    uint64_t text = own ? own + sizeof(unsigned)
                        : target_word(target, space_export(examination->space, "libglib-2.0.so", "__glib_assert_msg"));
    const char *message = target_string(target, examination->arena, text, MESSAGE_MAX);
    if (!message || !*message)
        return;
    report->message = text_trim(examination->arena, message);
    report->seen.abort = (struct seen_abort){report->witness, .message = report->message};
    if (own)
        glibc_message_read(report);
    else
        glib_message_read(&report->seen.abort);
}

const struct runtime glibc_runtime = {
    .detect = detect, .read_failure = abort_message_read, .read_waits = glibc_read_waits};
