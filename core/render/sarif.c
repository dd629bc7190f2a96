// SARIF 2.1.0, with all that GitHub's code scanning demands beyond the schema.
#include "core/base/text.h"
#include "core/render/causes.h"
#include "core/report/json.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { RESULTS_MAX = 25000, FLOW_FRAMES_MAX = 32, TESTS_SHOWN = 10 };

// In a message, brackets make a link and braces a placeholder.
static json_t *message(struct arena *arena, const char *text)
{
    static const char *const escapes[][2] = {{"\\", "\\\\"}, {"[", "\\["}, {"]", "\\]"}, {"{", "{{"}, {"}", "}}"}};
    text = text_printable(arena, *text ? text : "?");
    for (size_t i = 0; i < COUNT_OF(escapes); i++)
        text = text_replace(arena, text, escapes[i][0], escapes[i][1]);
    return json_pack("{so}", "text", json_text(arena, text));
}

static json_t *physical_location(struct arena *arena, const char *file, int line, int column, int end_column)
{
    struct buffer uri = buffer_in(arena);
    buffer_add(&uri, *file == '/' ? "file://" : "");
    for (const char *at = *file ? file : "unknown"; *at; at++)
        buffer_printf(&uri, isalnum((unsigned char)*at) || strchr("/-._~", *at) ? "%c" : "%%%02X", (uint8_t)*at);
    line = line > 0 ? line : 1;
    column = column > 0 ? column : 1;
    return json_pack("{s{ss} s{si si si si}}", "artifactLocation", "uri", uri.text, "region", "startLine", line,
                     "startColumn", column, "endLine", line, "endColumn",
                     end_column > column ? end_column : column + 1);
}

static int column_in_characters(const char *line, int column)
{
    int characters = 1;
    for (int i = 0; i < column - 1 && line[i]; i++)
        characters += (line[i] & 0xc0) != 0x80;
    return characters;
}

static json_t *culprit_location(const struct causes *causes, const struct cause *cause)
{
    const struct report *report = cause->example;
    const char *file = cause_file(causes, cause), *line = report_culprit_text(report);
    if (!file)
        return physical_location(causes->arena, report_program_name(report), 1, 1, 0);
    if (!line || !report->source->mark_length)
        return physical_location(causes->arena, file, report->culprit->line, report->culprit->column, 0);
    return physical_location(causes->arena, file, report->culprit->line,
                             column_in_characters(line, report->source->mark_column),
                             column_in_characters(line, report->source->mark_column + report->source->mark_length));
}

// Steps are met from the fault outward, and a flow runs towards it.
static void flow_step_prepend(const struct causes *causes, const struct report *report, const struct frame *place,
                              const char *text, json_t *steps)
{
    struct arena *arena = causes->arena;
    if (!place->file || json_array_size(steps) == FLOW_FRAMES_MAX)
        return;
    json_t *location =
        physical_location(arena, causes_relative(causes, report, place->file), place->line, place->column, 0);
    json_array_insert_new(
        steps, 0, json_pack("{s{so so}}", "location", "physicalLocation", location, "message", message(arena, text)));
}

static void flow_add(struct arena *arena, const char *title, json_t *steps, json_t *flows)
{
    if (json_array_size(steps))
        json_array_append_new(
            flows, json_pack("{so s[{sO}]}", "message", message(arena, title), "threadFlows", "locations", steps));
    json_decref(steps);
}

static json_t *trail_steps(const struct causes *causes, const struct report *report)
{
    json_t *steps = json_array();
    FOR_EACH (step, &report->trail) {
        const char *how = step->how == HOW_OTHER ? step->other_how : how_vocabulary.words[step->how];
        const char *text = arena_printf(causes->arena, "%s: %s", how ? how : "step",
                                        step->expression ? step->expression : "the value");
        flow_step_prepend(causes, report, &(struct frame){.file = step->file, .line = step->line}, text, steps);
        if (step->returned_at)
            flow_step_prepend(causes, report, step->returned_at, "NULL is returned", steps);
    }
    return steps;
}

// The trail, where there is one, and the stack.
static json_t *code_flows(const struct causes *causes, const struct report *report)
{
    json_t *flows = json_array(), *calls = json_array();
    if (trail_is_shown(report))
        flow_add(causes->arena, trail_heading(causes->arena, report), trail_steps(causes, report), flows);
    FOR_EACH (frame, report_frames(report))
        if (frame->user)
            flow_step_prepend(causes, report, frame, frame->function ? frame->function : "", calls);
    flow_add(causes->arena, "The calls that led here", calls, flows);
    if (json_array_size(flows))
        return flows;
    json_decref(flows);
    return NULL;
}

static json_t *rule_for(struct arena *arena, const char *kind)
{
    const char *words = text_replace(arena, kind, "-", " ");
    return json_pack(
        "{so so so so}", "id", json_text(arena, kind), "shortDescription", message(arena, words), "fullDescription",
        message(arena, arena_printf(arena, "The program failed at run time: %s.", words)), "help",
        message(arena, "The location is the line of your own code to blame, and the flow shows how it was reached."));
}

void render_sarif(const struct causes *causes, struct buffer *out)
{
    struct arena *arena = causes->arena;
    json_t *rules = json_array(), *results = json_array();
    struct strings kinds = {0};
    for (size_t i = 0; i < causes->list.count && i < RESULTS_MAX; i++) {
        const struct cause *cause = causes->list.items[i];
        const struct report *report = cause->example;
        const char *kind = text_shorten(arena, *report_kind_word(report) ? report_kind_word(report) : "error", 100);
        if (!strings_contain(&kinds, kind))
            json_array_append_new(rules, rule_for(arena, *VECTOR_PUSH(arena, &kinds, kind)));
        const char *text = arena_printf(arena, "%s (%" PRId64 "x: %s)", cause_summary(cause), cause->count,
                                        cause_test_list(arena, cause, TESTS_SHOWN));
        json_array_append_new(results,
                              json_pack("{so ss so sI s{ss} s[{so}] so*}", "ruleId", json_text(arena, kind), "level",
                                        cause->known ? "note" : "error", "message", message(arena, text),
                                        "occurrenceCount", (json_int_t)cause->count, "partialFingerprints",
                                        "faultline/v1", report->fingerprint, "locations", "physicalLocation",
                                        culprit_location(causes, cause), "codeFlows", code_flows(causes, report)));
    }
    json_finish(json_pack("{ss ss s[{s{s{ss ss so}} ss so}]}", "$schema",
                          "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
                          "version", "2.1.0", "runs", "tool", "driver", "name", "Faultline", "version",
                          FAULTLINE_VERSION, "rules", rules, "columnKind", "unicodeCodePoints", "results", results),
                JSON_FOR_PEOPLE, out);
}
