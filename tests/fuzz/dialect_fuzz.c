// A log, through the dialects alone, which is many times as fast as the whole way.
#include "tests/fuzz/fuzz.h"

static void report_check(struct report *report, bool includes_line, void *argument)
{
    (void)includes_line, (void)argument;
    FOR_EACH (frame, report_frames(report))
        frame_place(report->arena, frame, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    SCOPED_ARENA(arena);
    fuzz_log_feed(arena, log_parser_create(arena, false, report_check, NULL), data, size);
    return 0;
}
