// A log, through every dialect, the resolver, the passes and the renderers.
#include "core/inspect/passes.h"
#include "core/logparse/log.h"
#include "core/symbolize/symbolizer.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

static void report_finish(struct report *report, bool includes_line, void *symbolizer)
{
    (void)includes_line;
    symbolizer_resolve(symbolizer, report, line_policy_from(fuzz_settings()));
    passes_analyze(report, fuzz_settings());
    fuzz_render(report);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    SCOPED_ARENA(arena);
    struct strings binaries = {0};
    if (getenv("FUZZ_SAMPLE"))
        VECTOR_PUSH(arena, &binaries, arena_printf(arena, "%s-glog", getenv("FUZZ_SAMPLE")));
    struct symbolizer *symbolizer = symbolizer_create(arena, &(struct debug_search){0}, &binaries);
    struct log_parser *parser = log_parser_create(arena, false, report_finish, symbolizer);
    const char *text = memcpy(arena_alloc(arena, size + LOG_CUE_PADDING), data, size), *end = text + size;
    for (const char *line = text, *next; line < end; line = next) {
        next = memchr(line, '\n', (size_t)(end - line));
        next = next ? next + 1 : end;
        log_find_cue(line, next);
        // In a block of its own, so that a read past the line is seen.
        log_parser_feed(parser, arena_copy(arena, line, (size_t)(next - line)), (size_t)(next - line));
    }
    log_parser_flush(parser);
    return 0;
}
