// What the heap history says of a fault.
#include "core/base/text.h"
#include "core/diagnose/diagnosis.h"

#include <inttypes.h>
#include <string.h>

void report_detail_block(struct report *report)
{
    static const char *const openings[] = {[BLOCK_HOLDS_FREED_POINTER] = "The pointer is",
                                           [BLOCK_HOLDS_FAULT] = "The address is",
                                           [BLOCK_HOLDS_POINTERS_SOURCE] = "The pointer was read from"};
    const struct evidence *evidence = &report->evidence;
    if (!evidence->has_block || evidence->block_relation == BLOCK_HOLDS_DANGLING)
        return;
    const char *size = text_count(report->arena, evidence->block_size, "byte");
    if (evidence->block_relation == BLOCK_STARTS_WITH_POINTER)
        report_detail(report, "The pointer comes from what the allocator wrote into a block of %s when that was freed.",
                      size);
    else
        report_detail(report, "%s %" PRId64 " bytes into a block of %s%s.", openings[evidence->block_relation],
                      evidence->block_offset, size, evidence->block_is_freed ? " that was already freed" : "");
}

// The standard container's method that the user's code called when the block was freed: "vector::push_back".
static const char *freeing_method(const struct report *report)
{
    const struct origin *freed = report_origin(report, ROLE_FREED);
    const struct frame *caller = freed ? frames_first_user(&freed->frames) : NULL;
    const char *callee = caller ? frames_callee(&freed->frames, (size_t)(caller - freed->frames.items)) : NULL;
    const char *method = callee ? text_after(name_without_arguments(report->arena, callee), "std::") : NULL;
    return method && strchr(method, ':') ? method : NULL;
}

void diagnose_dangling(struct report *report)
{
    const struct evidence *evidence = &report->evidence;
    if (!evidence->block_is_freed || evidence->block_relation == BLOCK_HOLDS_FREED_POINTER)
        return;
    const char *method = freeing_method(report), *own_name = method ? strrchr(method, ':') + 1 : NULL;
    const char *subject = evidence->dangling ? evidence->dangling : "The block";
    bool is_array = text_starts(method, "vector::") || text_starts(method, "string::");
    if (is_array && text_among(own_name, "push_back emplace_back insert emplace resize reserve append operator+=")) {
        report_add_fact(report, FACT_REALLOCATED);
        report_detail(report, "%s %s: %s has moved the elements, and freed their old place.", subject,
                      evidence->dangling ? "dangles" : "is no longer in use", method);
    } else if (!is_array && text_among(own_name, "erase pop_back pop_front remove remove_if clear")) {
        report_add_fact(report, FACT_ERASED);
        report_detail(report, "%s %s an element that was erased, by %s.", subject,
                      evidence->dangling ? "leads to" : "held", method);
    } else if (evidence->dangling && evidence->block_relation == BLOCK_HOLDS_DANGLING) {
        report_detail(report, "%s leads into a block that was already freed.", subject);
    }
}
