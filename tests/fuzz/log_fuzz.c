// A log, through every dialect, the resolver, the passes and the renderers.
#include "core/inspect/passes.h"
#include "core/logparse/log.h"
#include "core/symbolize/symbolizer.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

static void report_finish(struct report *report, bool includes_line, void *symbolizer)
{
    (void)includes_line;
    symbolizer_resolve(symbolizer, report, line_policy_from(fuzz_settings()));
    passes_analyze(report, fuzz_settings(), &(struct strings){0});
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
    fuzz_log_feed(arena, parser, data, size);
    return 0;
}
