#include "core/observe/blame/trail.h"

#include "core/base/text.h"
#include "core/flow/name/fault_chain.h"
#include "core/flow/slice/merged_tails.h"
#include "core/observe/blame/literal_argument.h"

enum { STEPS_MAX = 32, LINE_BYTES_MAX = 400 };

struct builder {
    struct examination *examination;
    const struct chain *chain;
};

static struct trail_step *step_add(const struct builder *builder, const struct frame *frame, int line, enum how how,
                                   const char *expression)
{
    struct report *report = builder->examination->report;
    int index = (int)(frame - report_frames(report)->items);
    struct trail_step *last = report->trail.count ? &report->trail.items[report->trail.count - 1] : NULL;
    if (last && last->frame == index && last->line == line) {
        last->how = how;
        last->expression = expression ? expression : last->expression;
        return last;
    }
    const char *text = source_line(frame_source(builder->examination, frame, line), line);
    struct trail_step step = {.frame = index, .file = frame->file, .line = line, .how = how, .expression = expression};
    step.text = text ? text_shorten(report->arena, text_trim(report->arena, text), LINE_BYTES_MAX) : NULL;
    return VECTOR_PUSH(report->arena, &report->trail, step);
}

// Whether the value comes straight from the caller, so that storing it is the prologue's work.
static bool is_arriving(const struct builder *builder, const struct frame_statement *opened, const struct link *link)
{
    for (; link <= chain_end(builder->chain) && link->activation == opened->site.activation; link++) {
        if (link->term->sort == TERM_ENTRY)
            return true;
        if (scope_loads_variable(opened->statement.scope, link->term))
            break;
    }
    return false;
}

// Stores to the frame's own variables, which unoptimised code shows.
static void assignments_add(const struct builder *builder, const struct frame_statement *opened)
{
    struct activation *activation = opened->site.activation;
    const struct frame *frame = opened->site.frame;
    const struct bindings *bindings = scope_bindings(opened->statement.scope, activation->node);
    FOR_EACH (link, &builder->chain->links) {
        if (link->activation != activation || link->term->sort != TERM_COPY || !cell_is_slot(link->term->cell))
            continue;
        const struct place *place = place_in_call(activation, link->term->node, opened->site.place);
        if (!place || place->is_line_guessed || place->line <= place->function_line || place->line == frame->line ||
            frame->generated_file || builder->examination->report->trail.count >= STEPS_MAX - 1 ||
            is_arriving(builder, opened, link))
            continue;
        FOR_EACH (binding, bindings)
            if (binding->is_fixed && binding->address->number == link->term->cell.address &&
                binding->piece_size == link->term->size)
                step_add(builder, frame, place->line, HOW_ASSIGNED, binding->variable->name);
    }
}

static void producer_add(const struct builder *builder, const struct frame *frame, const struct producer *producer)
{
    struct report *report = builder->examination->report;
    struct trail_step *step = step_add(builder, frame, producer->line, producer->how, producer->expression);
    if (producer->how == HOW_LOADED) // and not the variable that it was assigned to
        step->expression = producer->expression;
    step->function = producer->function;
    step->returned_at = producer->returned_at;
    step->argument_names = producer->argument_names;
    if (frame == report->culprit && producer->line == frame->line)
        return;
    struct origin *origin = VECTOR_PUSH(report->arena, &report->origins, {.role = ROLE_PRODUCED});
    origin->culprit = VECTOR_PUSH(report->arena, &origin->frames, *frame);
    origin->name = producer->function ? producer->function : producer->expression;
    origin->culprit->line = producer->line;
    origin->culprit->column = producer->column;
    origin->culprit->offset += producer->address - frame->address + (frame->depth && !frame->tail_call);
    origin->culprit->address = producer->address;
    origin->culprit->callee = NULL;
    if (frame_source(builder->examination, origin->culprit, producer->line))
        origin->source = excerpt_if_fresh(report, origin->culprit, 0);
}

// An optimiser may reuse what the caller has loaded for itself. Only an argument shows that the value was handed in.
static bool is_held_by_argument(const struct candidates *candidates)
{
    FOR_EACH (candidate, candidates)
        if (path_is_local(candidate->path) && path_root(candidate->path)->variable->is_argument)
            return true;
    return false;
}

// gcc has the callers of such a clone load what the function was written to load itself.
static bool has_rewritten_arguments(const struct site *site)
{
    const struct symbol *symbol = module_function_at(site->machine.image->module, site->machine.address);
    return symbol && text_contains(symbol->name, ".isra");
}

enum way {
    WAY_ENDS,
    WAY_GOES_ON,
    WAY_IS_UNSEEN, // an inlined call's DWARF says nothing of the value, but that of a caller may
};

static enum way frame_follow(const struct builder *builder, const struct frame_statement *opened,
                             const struct name *known, enum way so_far)
{
    const struct site *site = &opened->site;
    const struct frame *frame = site->frame;
    if (!known && (site->place->is_line_guessed || node_may_be_merged(site->activation, site->activation->node)))
        return WAY_ENDS;
    struct candidates candidates = chain_candidates(&opened->statement, builder->chain);
    struct name name = known ? *known : name_choose(&opened->statement, &candidates);
    if (so_far == WAY_IS_UNSEEN &&
        !(name.text && (name.is_spelled || path_is_this(name.path)) && path_is_local(name.path)))
        return frame->inlined && !candidates.count ? WAY_IS_UNSEEN : WAY_ENDS;
    step_add(builder, frame, frame->line, known ? HOW_USED : HOW_PASSED, name.text);
    assignments_add(builder, opened);
    struct producer producer;
    if (producer_find(opened, builder->chain, &name, &producer)) {
        producer_add(builder, frame, &producer);
        return WAY_ENDS;
    }
    if (is_literal_argument(opened, builder->chain, &name)) {
        const struct frame *caller = frame + 1;
        producer_add(
            builder, caller,
            &(struct producer){HOW_CONSTANT, caller->line, caller->column, caller->address, .expression = "NULL"});
        return WAY_ENDS;
    }
    if (chain_ends_in(builder->chain, site))
        return WAY_ENDS;
    if ((!frame->inlined && !has_rewritten_arguments(site)) || is_held_by_argument(&candidates))
        return WAY_GOES_ON;
    return frame->inlined && !candidates.count ? WAY_IS_UNSEEN : WAY_ENDS;
}

void trail_build(const struct frame_statement *culprit, const struct chain *chain, const struct name *name)
{
    struct examination *examination = culprit->site.examination;
    struct report *report = examination->report;
    const struct frames *frames = report_frames(report);
    struct builder builder = {examination, chain};
    enum way way = frame_follow(&builder, culprit, name, WAY_GOES_ON);
    for (size_t index = (size_t)report->culprit_index + 1; way != WAY_ENDS && index < frames->count; index++) {
        const struct frame *frame = &frames->items[index];
        if (frame->depth > chain_end(chain)->activation->depth || report->trail.count >= STEPS_MAX)
            return;
        struct site site;
        const struct frame_statement *opened = frame->user ? frame_statement_open(examination, (int)index) : NULL;
        if (opened)
            way = frame_follow(&builder, opened, NULL, way);
        else if (frame->user ? frame->file != NULL
                             : site_open(examination, (int)index, &site) && chain_ends_in(chain, &site))
            return;
    }
}

void examine_trail_arguments(struct examination *examination)
{
    struct report *report = examination->report;
    FOR_EACH (step, &report->trail)
        FOR_EACH (value, &report_frames(report)->items[step->frame].values)
            if (strings_contain(&step->argument_names, value->name))
                VECTOR_PUSH(report->arena, &step->arguments, *value);
}
