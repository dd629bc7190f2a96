// What is wrong with the value that the fault is about.
#include "core/base/text.h"
#include "core/diagnose/diagnosis.h"

#include <ctype.h>
#include <inttypes.h>

static void producer_describe(struct report *report)
{
    static const struct {
        const char *functions, *phrase;
        enum fact fact;
    } sources[] = {
        {"getenv secure_getenv", "", FACT_NULL_FROM_GETENV},
        {"fopen fopen64 fdopen popen opendir dlopen dlsym", "", FACT_NULL_FROM_OPENING},
        {"malloc calloc realloc aligned_alloc", "an allocation, ", FACT_NULL_FROM_ALLOCATION},
        {"strchr strrchr strstr strpbrk strtok strtok_r memchr bsearch", "a search, ", FACT_NULL_FROM_SEARCH},
    };
    const char *call = report->evidence.bad_value.producer;
    call = text_starts(call, "std::") ? text_after(call, "std::") : call;
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        if (text_among(call, sources[i].functions)) {
            report_add_fact(report, sources[i].fact);
            report_detail(report, "The value comes from %s%s.", sources[i].phrase, call);
        }
    }
}

// Keeps the kind, on which fingerprints rest.
PRINTF_LIKE(3) static void cause_conclude(struct report *report, const char *title, const char *summary, ...)
{
    va_list arguments;
    va_start(arguments, summary);
    report->title = title ? title : report->title;
    report->summary = arena_vprintf(report->arena, summary, arguments);
    va_end(arguments);
}

static const char *index_phrase(const struct report *report)
{
    const struct bad_value *bad = &report->evidence.bad_value;
    if (report->evidence.hides_values || bad->is_index_secret)
        return bad->index_name ? bad->index_name : "the index";
    if (bad->index_name && is_identifier_byte(*bad->index_name) && !isdigit((unsigned char)*bad->index_name))
        return arena_printf(report->arena, "%s, which is %" PRId64 ",", bad->index_name, bad->index);
    return arena_printf(report->arena, "index %" PRId64, bad->index);
}

static void index_describe(struct report *report, const char *name)
{
    const struct bad_value *bad = &report->evidence.bad_value;
    const char *size = report->evidence.hides_values
                           ? ""
                           : arena_printf(report->arena, " (%s)", text_count(report->arena, bad->count, "element"));
    if (bad->flaw == FLAW_FAR_INDEX)
        cause_conclude(report, NULL, "%s leads out of the memory that %s points into", index_phrase(report), name);
    else
        cause_conclude(report, "index out of range", "%s is %s of %s%s", index_phrase(report),
                       bad->index < 0 ? "before the start" : "past the end", name, size);
}

static void number_describe(struct report *report, const char *name)
{
    const struct bad_value *bad = &report->evidence.bad_value;
    const char *callee = report_callee(report);
    if (bad->conversion && callee && bad->is_scanned)
        cause_conclude(report, "wrong argument type",
                       "%s needs an address for %s, and was given the number in %s: pass %s", callee, bad->conversion,
                       name, *name == '*' ? name + 1 : arena_printf(report->arena, "&%s", name));
    else if (bad->conversion && callee)
        cause_conclude(report, "wrong argument type", "%s took the number in %s for %s, which needs a pointer", callee,
                       name, bad->conversion);
    else if (callee)
        cause_conclude(report, NULL, "%s faulted on the number in %s, which it used as a pointer", callee, name);
    else
        cause_conclude(report, NULL, "the number in %s was used as a pointer", name);
}

static void dead_object_describe(struct report *report)
{
    report_add_fact(report, FACT_DEAD_OBJECT);
    cause_conclude(report, "no live object",
                   "%s leads to no live object of its type: that was destroyed or overwritten, is not constructed yet, "
                   "or was never there",
                   report->expression ? report->expression : "a pointer");
    report_detail(report, "Its vtable pointer is 0x%" PRIx64 ", which leads to no class.",
                  report->evidence.bad_value.value);
}

void diagnose_bad_value(struct report *report)
{
    const struct bad_value *bad = &report->evidence.bad_value;
    const char *name = report->expression ? report->expression : "the value";
    const char *pointer = report->expression ? report->expression : "the pointer";
    switch (bad->flaw) {
    case FLAW_NULL_REFERENCE:
        cause_conclude(report, NULL, "%s is a reference to NULL", name);
        // fall through
    case FLAW_ZERO:
        producer_describe(report);
        break;
    case FLAW_WILD:
        if (bad->conversion)
            report_detail(report, "It is the argument for %s.", bad->conversion);
        cause_conclude(report, NULL, "%s (through %s)", report->summary, name);
        break;
    case FLAW_NUMBER:
        number_describe(report, name);
        break;
    case FLAW_NEVER_SET:
        report_add_fact(report, FACT_NEVER_SET);
        cause_conclude(report, "value never set", "%s holds a value that was never set", name);
        break;
    case FLAW_TRUNCATED:
        report_add_fact(report, FACT_TRUNCATED_POINTER);
        cause_conclude(report, NULL, "%s is 0x%" PRIx64 ", an address that was cut to 32 bits", pointer, bad->value);
        break;
    case FLAW_EMPTY:
        cause_conclude(report, "empty container", "%s is empty", name);
        break;
    case FLAW_INDEX_OUTSIDE:
    case FLAW_FAR_INDEX:
        index_describe(report, name);
        break;
    case FLAW_DEAD_OBJECT:
        dead_object_describe(report);
        break;
    default:
        if (bad->conversion && report_callee(report))
            cause_conclude(report, "bad argument", "%s needs a pointer for %s, and was given 0x%" PRIx64,
                           report_callee(report), bad->conversion, bad->value);
    }
}
