#include "tests/fuzz/fuzz.h"

#include "core/base/file.h"
#include "core/base/worker.h"
#include "core/privacy/mask.h"
#include "core/privacy/program_text.h"
#include "core/render/causes.h"
#include "core/render/export/exporter.h"
#include "core/report/json.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// Workers would hide crashes, hangs and coverage from the fuzzer.
__attribute__((constructor)) static void fuzz_in_process(void)
{
    worker_become();
}

const struct settings *fuzz_settings(void)
{
    static const struct settings *settings;
    if (!settings)
        settings = settings_load(arena_create(), &(struct settings_request){"/", NULL, NULL, true});
    return settings;
}

char *fuzz_text(struct arena *arena, const uint8_t *data, size_t size)
{
    return memcpy(arena_alloc(arena, size + 1), data, size);
}

int fuzz_file(const void *data, size_t size)
{
    int descriptor = memfd_create("fuzz", MFD_CLOEXEC);
    if (descriptor < 0 || !descriptor_write(descriptor, data, size) || lseek(descriptor, 0, SEEK_SET) != 0)
        abort();
    return descriptor;
}

// The last line of either form is all of its JSON.
void fuzz_export(struct report *report)
{
    const struct exporter *exporters[] = {&sentry_exporter, &otlp_exporter};
    report_mask(report, &(struct secrets){.arena = report->arena, .words = &fuzz_settings()->secrets});
    report_drop_program_text(report);
    for (size_t i = 0; i < COUNT_OF(exporters); i++) {
        struct buffer out = buffer_in(report->arena);
        export_render(exporters[i], &(struct export_item){report, "0123456789ab4def8123456789abcdef", 0}, &out);
        const char *newline = memrchr(out.text, '\n', out.length - 1);
        json_t *json = json_loads(newline ? newline + 1 : out.text, JSON_REJECT_DUPLICATES, NULL);
        if (!json_object_size(json)) {
            complain("an export is not JSON");
            abort();
        }
        json_decref(json);
    }
}

void fuzz_render(struct report *report)
{
    static void (*const renderers[])(const struct causes *, struct buffer *) = {
        render_causes_json, render_junit, render_sarif, render_github, render_markdown, render_html};
    struct arena *arena = report->arena;
    struct buffer out = buffer_in(arena), saved = buffer_in(arena);
    struct causes causes = {.arena = arena, .root = "/", .shows_sightings = true};
    causes_add(&causes, report, 0);
    causes_finish(&causes);
    render_text(report, (struct text_style){.all_frames = true}, &out);
    render_causes_text(&causes, (struct text_style){0}, &out);
    for (size_t i = 0; i < COUNT_OF(renderers); i++)
        renderers[i](&causes, &out);
    if (strpbrk(out.text, "\033\a\b")) {
        complain("a control character got through");
        abort();
    }
    render_text(report, (struct text_style){.color = true}, &out);
    json_finish(report_to_json(report), JSON_COMPACT, &saved);
    struct error error;
    if (!report_parse(arena, saved.text, saved.length, &error)) {
        complain("the saved report %s", error.message);
        abort();
    }
}

void fuzz_log_feed(struct arena *arena, struct log_parser *parser, const uint8_t *data, size_t size)
{
    const char *text = memcpy(arena_alloc(arena, size + LOG_CUE_PADDING), data, size), *end = text + size;
    for (const char *line = text, *next; line < end; line = next) {
        next = memchr(line, '\n', (size_t)(end - line));
        next = next ? next + 1 : end;
        log_find_cue(line, next);
        // In a block of its own, so that a read past the line is seen.
        log_parser_feed(parser, arena_copy(arena, line, (size_t)(next - line)), (size_t)(next - line));
    }
    log_parser_flush(parser);
}
