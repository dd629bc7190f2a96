#include "core/render/causes.h"
#include "core/report/json.h"
#include "tests/support/harness.h"

#include <string.h>

SUITE(render);

static struct frame frame_of(const char *function, int line, const char *source, struct report_value value)
{
    struct frame frame = {.function = function,
                          .file = "shop.c",
                          .line = line,
                          .user = true,
                          .source = ARENA_NEW(test_arena(), struct excerpt)};
    *frame.source = (struct excerpt){.first_line = line, .mark_column = 1, .mark_length = 2};
    VECTOR_PUSH(test_arena(), &frame.source->lines, source);
    VECTOR_PUSH(test_arena(), &frame.values, value);
    return frame;
}

static struct report *report_of(enum kind kind, const char *expression)
{
    struct report *report = report_create(test_arena());
    struct frames *frames = &report_thread(report)->frames;
    VECTOR_PUSH(test_arena(), frames,
                frame_of("price", 3, "return item->cost;",
                         (struct report_value){"item", "NULL", STATE_KNOWN, .argument = true}));
    VECTOR_PUSH(test_arena(), frames,
                frame_of("total", 9, "\tsum += price(found);",
                         (struct report_value){"found", "\"<b>\"", .state = STATE_KNOWN}));
    VECTOR_PUSH(test_arena(), &frames->items[1].values, {"unrelated", "7", .state = STATE_PERHAPS_UNINITIALIZED});
    VECTOR_PUSH(test_arena(), frames,
                frame_of("main", 20, "total();", (struct report_value){"count", NULL, .state = STATE_OPTIMIZED_OUT}));
    report->kind = kind;
    report->expression = expression;
    report->fingerprint = "0123456789abcdef";
    report->culprit = frames->items;
    report->culprit_index = 0;
    report->source = report->culprit->source;
    report->values = report->culprit->values;
    return report;
}

static const char *text_of(const struct report *report, bool all_frames)
{
    struct buffer text = buffer_in(test_arena());
    render_text(report, (struct text_style){.all_frames = all_frames}, &text);
    return text.text;
}

Test(render, the_caller_is_shown_only_where_it_is_suspect)
{
    const char *block = "shop.c:9: reached from here, in total\n    9 | sum += price(found);\n  found = \"<b>\"\n\n";
    assert_says(text_of(report_of(KIND_NULL_DEREFERENCE, "item"), false), block);
    assert_says(text_of(report_of(KIND_ASSERTION, NULL), false), block);
    assert_says(text_of(report_of(KIND_UNCAUGHT_EXCEPTION, NULL), false), block);
    assert_never_says(text_of(report_of(KIND_NULL_DEREFERENCE, "item->owner"), false), "price(found)");
}

Test(render, a_frame_that_did_not_make_the_call_is_not_said_to)
{
    struct report *report = report_of(KIND_ASSERTION, NULL);
    report_thread(report)->frames.items[1].user = false;
    assert_says(text_of(report, false), "shop.c:20: reached from here, in main\n");
}

Test(render, all_frames_have_all_their_values)
{
    const char *text = text_of(report_of(KIND_ABORT, NULL), true);
    assert_says(text, "unrelated = 7 <perhaps uninitialized>\n");
    assert_says(text, "   20 | total();\n        count = <optimized out>\n");
}

Test(render, what_is_optimised_out_shares_a_row)
{
    struct report *report = report_of(KIND_ABORT, NULL);
    VECTOR_PUSH(test_arena(), &report->values, {"first", .state = STATE_OPTIMIZED_OUT});
    VECTOR_PUSH(test_arena(), &report->values, {"size", "3", .state = STATE_KNOWN});
    VECTOR_PUSH(test_arena(), &report->values, {"last", .state = STATE_OPTIMIZED_OUT});
    assert_says(text_of(report, false), "  item = NULL\n  size = 3\n  first, last = <optimized out>\n");
}

Test(render, the_cause_comes_first_with_its_callers_and_its_thread)
{
    struct report *report = report_of(KIND_ABORT, NULL);
    struct origin freed = {
        .role = ROLE_FREED, .frames = *report_frames(report), .culprit = report->culprit, .thread = "reaper"};
    struct origin stored = {.role = ROLE_STORED, .name = "p", .value = "NULL", .before = "NULL"};
    VECTOR_PUSH(test_arena(), &report->origins, freed);
    VECTOR_PUSH(test_arena(), &report->origins, stored);
    assert_says(text_of(report, false),
                "HERE\n\np was set to NULL outside your code\nshop.c:3: the block was freed here by "
                "another thread (reaper), in price < total (shop.c:9) < main (shop.c:20)\n\n  item = NULL\n");
}

static const char *random_words(uint64_t *seed)
{
    static const char *const pieces[] = {
        " ", " ", ", ", "::", "word", "\u00e9\u4e16", "\x1b", "<int>", "0123456789012345678901234567890"};
    const char *text = "a";
    for (uint64_t left = random_below(seed, 50); left; left--)
        text = format("%s%s", text, pieces[random_below(seed, COUNT_OF(pieces))]);
    return text;
}

Test(render, no_line_is_too_wide_or_a_command_and_no_word_is_lost)
{
    uint64_t seed = 1;
    for (int round = 0; round < 500; round++) {
        struct report *report = report_of(KIND_ASSERTION, NULL);
        const char *hint = *VECTOR_PUSH(test_arena(), &report->hints, random_words(&seed));
        report->summary = random_words(&seed);
        report->values.items->text = random_words(&seed);
        report->source->lines.items[0] = random_words(&seed);
        report->source->mark_column = (int)random_below(&seed, 300);
        report_thread(report)->frames.items[round % 3].function = random_words(&seed);
        const char *text = text_of(report, round % 2);
        struct strings lines = strings_split(test_arena(), text, '\n');
        FOR_EACH (line, &lines)
            if (text_width(*line) > 120 || text_starts(*line + strspn(*line, " "), "::"))
                cr_assert_fail("%s", text);
        const char *joined =
            text_replace(test_arena(), text_replace(test_arena(), unwrapped(text), " ", ""), "\\x3a", ":");
        if (!text_contains(joined, text_replace(test_arena(), text_printable(test_arena(), hint), " ", "")))
            cr_assert_fail("%s", text);
    }
}

Test(render, places_line_up_whatever_the_names)
{
    for (int length = 1; length < 200; length++) {
        struct report *report = report_of(KIND_ABORT, NULL);
        report_thread(report)->frames.items[1].function = format("%0*d", length, 0);
        struct strings lines = strings_split(test_arena(), strstr(text_of(report, false), "innermost first"), '\n');
        ptrdiff_t column = strstr(lines.items[1], "shop.c") - lines.items[1], places = 0;
        FOR_EACH (line, &lines)
            places += strstr(*line, "shop.c") == *line + column;
        if (places != 3)
            cr_assert_fail("%s", text_of(report, false));
    }
}

Test(render, the_page_unfolds_each_frames_values_as_text)
{
    struct causes causes = {.arena = test_arena()};
    struct buffer page = buffer_in(test_arena());
    causes_add(&causes, report_of(KIND_ABORT, NULL), 0);
    render_html(&causes, &page);
    assert_says(strstr(page.text, "<details class=\"frame\"><summary>total "),
                "<dt>found</dt><dd>&quot;&lt;b&gt;&quot;");
}

Test(render, a_saved_report_prints_the_same_and_keeps_words_that_are_new)
{
    struct report *report = report_of(KIND_OTHER, "item");
    report->other_kind = "from-the-future";
    report_note_missing_lines(report, "a.so", "No lines.");
    struct buffer json = buffer_in(test_arena());
    json_finish(report_to_json(report), JSON_COMPACT, &json);
    const struct report *loaded = report_parse(test_arena(), json.text, json.length, &(struct error){0});
    cr_assert_str_eq(text_of(loaded, true), text_of(report, true));
    cr_assert_str_eq(report_kind_word(loaded), "from-the-future");
    cr_assert(loaded->notes.items[0].kind == NOTE_MISSING_LINES && !loaded->culprit->values.count);
}
