#include "core/observe/blame/outer_name.h"

#include "core/base/text.h"
#include "core/flow/name/fault_chain.h"
#include "core/flow/slice/merged_tails.h"
#include "core/observe/blame/elements.h"
#include "core/observe/blame/producer.h"

enum { CALLERS_MAX = 12 };

// `this` says little, a small inlined function is seldom where the reader will look, and a reference or a member's
// address was made from some other pointer.
static bool name_says_little(const struct frame_statement *culprit, const struct name *name)
{
    return !name->text || text_equal(name->text, "this") || culprit->site.frame->inlined || name->value ||
           type_sort(name->path->type) == TYPE_REFERENCE;
}

static bool null_name_record(const struct frame_statement *caller, const struct candidates *candidates)
{
    struct report *report = caller->site.examination->report;
    struct seen_value *value = &report->seen.value;
    struct name name = name_choose(&caller->statement, candidates);
    if (!name.is_spelled || name.value || text_equal(name.text, "this") || text_equal(name.text, value->name))
        return false;
    enum type_sort sort = type_sort(name.path->type);
    bool is_inside_container = name.path->step == STEP_FIRST || name.path->step == STEP_END;
    if ((sort != TYPE_POINTER && (sort != TYPE_NONE || name.path->step != STEP_CALL)) || is_inside_container)
        return false;
    value->outer_name = name.text;
    report->expression = report->expression ? report->expression : name.text;
    return true;
}

static bool empty_container_record(const struct frame_statement *caller, const struct candidates *candidates)
{
    struct seen_value *value = &caller->site.examination->report->seen.value;
    struct name container = empty_container_name(&caller->statement, candidates);
    value->is_outer_empty = container.is_spelled;
    if (value->is_outer_empty)
        value->outer_name = container.text;
    return value->is_outer_empty;
}

void outer_name_find(const struct frame_statement *culprit, const struct chain *chain, const struct name *name)
{
    struct examination *examination = culprit->site.examination;
    struct report *report = examination->report;
    const struct frames *frames = report_frames(report);
    if (!chain->is_pointer || !name_says_little(culprit, name) || (name->text && chain_ends_in(chain, &culprit->site)))
        return;
    int callers_left = CALLERS_MAX;
    for (size_t index = (size_t)report->culprit_index + 1; index < frames->count && callers_left; index++) {
        const struct frame *frame = &frames->items[index];
        if (frame->depth > chain_end(chain)->activation->depth)
            return;
        callers_left -= frame->user;
        const struct frame_statement *caller =
            frame->user && frame->function ? frame_statement_open(examination, (int)index) : NULL;
        struct activation *activation = caller ? caller->site.activation : NULL;
        if (!caller || !chain_link_in(chain, activation) || caller->site.place->is_line_guessed ||
            node_may_be_merged(activation, activation->node))
            continue;
        struct candidates candidates = chain_candidates(&caller->statement, chain);
        if (null_name_record(caller, &candidates) || empty_container_record(caller, &candidates)) {
            report->seen.value.outer_function = name_without_arguments(report->arena, frame->function);
            return;
        }
    }
}
