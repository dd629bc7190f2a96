#include "core/logparse/open_traces.h"

#include <string.h>

struct open_trace *open_trace_of(const struct open_traces *traces, const char *speaker)
{
    for (size_t i = 0; i < traces->count; i++)
        if (strcmp(traces->items[i]->speaker.name, speaker) == 0)
            return traces->items[i];
    return NULL;
}

// The processes of one job start their traces with the same frame. After any other, the number was a frame's.
static bool number_was_a_frames(const struct open_trace *open, const struct speaker *next)
{
    const char *first = open->speaker.text;
    return open->dialect == &backtrace_dialect && open->speaker.is_bare_number && open->trace.frame_count == 1 &&
           next->is_bare_number && strncmp(first, next->text, strcspn(first, "[")) != 0;
}

// If several lines have broken off, there is no telling whose rest comes first.
static struct open_trace *trace_awaiting_rest(const struct open_traces *traces)
{
    struct open_trace *first = NULL;
    for (size_t i = 0; i < traces->count; i++) {
        struct open_trace *open = traces->items[i];
        if (open->trace.awaits_rest && first)
            first->trace.is_doubtful = open->trace.is_doubtful = true;
        else if (open->trace.awaits_rest)
            first = open;
    }
    return first;
}

bool open_traces_have_mpi(const struct open_traces *traces)
{
    for (size_t i = 0; i < traces->count; i++)
        if (traces->items[i]->dialect == &mpi_dialect)
            return true;
    return false;
}

struct open_trace *open_trace_for(const struct open_traces *traces, const struct speaker *speaker)
{
    struct open_trace *awaiting = *speaker->name ? NULL : trace_awaiting_rest(traces);
    if (awaiting)
        return awaiting;
    struct open_trace *own = open_trace_of(traces, speaker->name);
    struct open_trace *newest = traces->count ? traces->items[traces->count - 1] : NULL;
    if (!own && newest && number_was_a_frames(newest, speaker) && !open_trace_of(traces, ""))
        newest->speaker = (struct speaker){.text = ""};
    return own ? own : open_trace_of(traces, "");
}

void open_traces_find_mixing(struct open_trace *earlier, struct open_trace *later)
{
    if (earlier->dialect != later->dialect)
        return;
    if (earlier->trace.awaits_frames) {
        earlier->trace.is_mixed = later->trace.is_mixed = true;
        later->trace.has_rival_place = earlier->trace.is_place_certain;
        later->rivals = earlier->rivals + 1;
    } else if (earlier->dialect == &sanitizer_dialect) {
        report_note(later->trace.report,
                    "The trace before had not ended. If two processes wrote at once, their frames may be mixed.");
    }
}

void open_traces_remove(struct open_traces *traces, const struct open_trace *open)
{
    size_t kept = 0;
    for (size_t i = 0; i < traces->count; i++)
        if (traces->items[i] != open)
            traces->items[kept++] = traces->items[i];
    traces->count = kept;
    traces->bytes -= open->bytes;
}
