#include "core/diagnose/diagnose.h"

#include "core/diagnose/rules.h"
#include "core/diagnose/tags.h"

static void finding_word(struct report *report, struct finding *finding, struct strings *followers)
{
    struct arena *arena = report->arena;
    const struct claim *claim = finding->claim;
    const char *headline = tags_expand(report, template_fill(arena, claim->headline, finding), followers);
    const char *detail = tags_expand(report, template_fill(arena, claim->detail, finding), followers);
    finding->fact = claim->fact ? fact_vocabulary.words[claim->fact] : report_kind_word(report);
    if (headline && detail)
        finding->text = arena_printf(arena, "%s\n%s", headline, detail);
    else
        finding->text = headline ? headline : detail ? detail : template_fill(arena, claim->record, finding);
    if (!report->title)
        report->title = template_fill(arena, claim->title, finding);
    if (!report->summary)
        report->summary = headline;
    if (detail)
        VECTOR_PUSH(arena, &report->details, detail);
}

static void findings_word(struct report *report, struct findings *findings)
{
    struct strings followers = {0};
    FOR_EACH (finding, findings)
        finding_word(report, finding, &followers);
    FOR_EACH (finding, findings)
        if (finding->claim->tail)
            report->summary = arena_printf(report->arena, "%s%s", report->summary,
                                           template_fill(report->arena, finding->claim->tail, finding));
    FOR_EACH (line, &followers)
        VECTOR_PUSH(report->arena, &report->details, *line);
}

void diagnose(struct report *report)
{
    report->findings = rules_apply(report->arena, &report->seen);
    report->title = report->summary = NULL;
    report->details.count = 0;
    FOR_EACH (finding, &report->findings)
        report->kind = finding->claim->kind ? finding->claim->kind : report->kind;
    findings_word(report, &report->findings);
    if (report->kind == KIND_UNCAUGHT_EXCEPTION && report->seen.exception.text)
        report->message = report->seen.exception.text;
}

void diagnose_further(struct report *report, const struct observations *seen)
{
    struct findings findings = rules_apply(report->arena, seen);
    findings_word(report, &findings);
    FOR_EACH (earlier, &report->findings)
        VECTOR_PUSH(report->arena, &findings, *earlier);
    report->findings = findings;
}
