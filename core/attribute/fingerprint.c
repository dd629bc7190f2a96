// People store fingerprints, so this recipe must never change. docs/reference/fingerprints.md states it.
#include "core/attribute/attribute.h"
#include "core/base/buffer.h"
#include "core/base/path.h"
#include "core/base/table.h"
#include "core/base/text.h"
#include "core/report/interpreter.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static const char *code_only(struct arena *arena, const char *line)
{
    struct buffer code = buffer_in(arena);
    bool is_in_string = false;
    for (const char *at = text_valid(arena, line); *at && (is_in_string || !text_starts(at, "//")); at++) {
        if (!is_in_string && text_starts(at, "/*")) {
            if (!(at = strstr(at + 2, "*/")))
                break;
            at++;
        } else if (!isspace((unsigned char)*at)) {
            is_in_string ^= *at == '"' && !text_ends(code.text, "\\") && !text_ends(code.text, "'");
            buffer_add_bytes(&code, at, 1);
        }
    }
    return code.text;
}

// The part of a name that compilers and log formats agree on.
static const char *bare_function(struct arena *arena, const char *function)
{
    const char *name = name_without_arguments(arena, function ? function : "");
    for (const char *scope; (scope = strstr(name, "::"));)
        name = scope + 2;
    if (text_among(name, "{lambda} operator() {{closure}}") || text_starts(name, "{closure") ||
        text_contains(name, "._omp_fn") || text_contains(name, "omp_outlined"))
        return "{lambda}";
    // Catch2 and doctest number their test cases, so a new test would rename the others.
    if (text_equal(name, "TestBody") || text_contains(name, "C_A_T_C_H") || text_starts(name, "CATCH2_INTERNAL_") ||
        text_starts(name, "DOCTEST_ANON_"))
        return "{test}";
    return name;
}

// What tells one test's body from another's: the macro above it, such as "TEST(Cart,Total)".
static const char *test_heading(struct arena *arena, const struct strings *before)
{
    const char *heading = "";
    FOR_EACH (line, before)
        if (**line >= 'A' && **line <= 'Z')
            heading = code_only(arena, *line);
    return arena_strndup(arena, heading, strlen(heading) - text_ends(heading, "{"));
}

// Only some versions of an interpreter, and no traceback, give the class or function that a function lies in.
static const char *frame_function(struct arena *arena, const struct frame *frame)
{
    if (!frame_is_script(frame) || !frame->function)
        return bare_function(arena, frame->function);
    const char *dot = strrchr(frame->function, '.');
    return dot ? dot + 1 : frame->function;
}

static const char *frame_code(struct arena *arena, const struct frame *frame, const char *line)
{
    if (!frame_syntax(frame))
        return code_only(arena, line);
    const char *code = text_valid(arena, frame_syntax(frame)->without_comment(arena, line));
    return text_replace(arena, text_replace(arena, code, " ", ""), "\t", "");
}

static const char *place_identity(const struct report *report)
{
    struct arena *arena = report->arena;
    const struct frame *culprit = report->culprit;
    if (!culprit)
        return arena_printf(arena, "%s\n%s", report_executable_name(report),
                            report->signal && report->signal->name ? report->signal->name : "");
    const char *module = culprit->module ? culprit->module : "";
    const char *function = frame_function(arena, culprit), *line = report_culprit_text(report);
    // A busy loop is somewhere else each time, so it counts by its function.
    if (report->kind == KIND_HANG && !report_has_fact(report, FACT_WAITING))
        return arena_printf(arena, "%s\n%s", path_name(culprit->file ? culprit->file : module), function);
    uint64_t in_function = (uint64_t)culprit->function_offset;
    if (!culprit->file)
        return arena_printf(arena, "%s\n%s\n+%" PRIx64, path_name(module), function,
                            culprit->function ? in_function : culprit->offset);
    if (!line)
        return arena_printf(arena, "%s\n%s\n@%d", path_name(culprit->file), function,
                            culprit->line - culprit->function_line);
    const char *code = frame_code(arena, culprit, line);
    if (text_equal(function, "{test}"))
        function = arena_printf(arena, "%s%s", function, test_heading(arena, &report->source->before));
    int twins = 0;
    FOR_EACH (earlier, &report->source->before)
        twins += text_equal(frame_code(arena, culprit, *earlier), code);
    return arena_printf(arena, "%s\n%s\n%s\n%d", path_name(culprit->file), function, code, twins);
}

void analyze_fingerprint(struct report *report)
{
    const char *identity = arena_printf(report->arena, "%s\n%s", report_kind_word(report), place_identity(report));
    report->fingerprint =
        arena_printf(report->arena, "%016" PRIx64, hash_text(HASH_START, text_valid(report->arena, identity)));
}
