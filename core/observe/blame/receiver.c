#include "core/observe/blame/receiver.h"

#include "core/base/text.h"
#include "core/flow/name/call_paths.h"
#include "core/flow/name/fault_chain.h"
#include "core/flow/name/naming.h"
#include "core/observe/blame/elements.h"
#include "core/observe/blame/merged_call.h"
#include "core/value/layout.h"
#include "core/value/printer.h"

enum { LOOK_BACK_MAX = 96, OBJECT_BYTES_MAX = 80 };

struct method_call {
    const struct place *method;
    const char *name;
    struct term *object, *index; // NULL if they are not known
    size_t node;
};

static const struct variable *index_argument(const struct place *method)
{
    const struct variables *variables = place_variables(method);
    FOR_EACH (variable, variables)
        if (variable->is_argument && type_sort(variable_declared_type(variable)) == TYPE_INTEGER)
            return variable;
    return NULL;
}

// DWARF may have lost the arguments by the time of the failure, so this goes back through the call.
static struct method_call inlined_call(const struct site *culprit)
{
    struct activation *activation = culprit->activation;
    const struct graph *graph = activation->graph;
    struct method_call call = {.method = culprit->place - 1};
    const struct variable *self = call.method->scopes ? place_variable(call.method, "this") : NULL;
    const struct variable *index = self ? index_argument(call.method) : NULL;
    size_t node = activation->node;
    for (int i = 0; self && i < LOOK_BACK_MAX && node != graph->root; i++, node = graph->nodes[node].dominator) {
        if (!place_in_call(activation, node, call.method))
            continue;
        struct scope scope = scope_open(activation, call.method, node);
        if (!call.object) {
            call.object = scope_variable_value(&scope, self, node);
            call.node = node;
        }
        if (index && !call.index)
            call.index = scope_variable_value(&scope, index, node);
    }
    return call;
}

static struct method_call real_call(struct activation *activation)
{
    struct method_call call = {callee_of(activation, activation->node).function, .node = activation->node};
    // A large result's address comes before the object's.
    if (!call.method || !place_variable(call.method, "this") ||
        layout_size(place_result_type(call.method)) > 2 * WORD_SIZE)
        return call;
    call.object = term_before(activation, call.node, cell_of_register(REGISTER_FIRST_ARGUMENT));
    if (index_argument(call.method))
        call.index = term_before(activation, call.node, cell_of_register(REGISTER_SECOND_ARGUMENT));
    return call;
}

// Where DWARF has lost the object, it is the one of that class that the bad pointer was read from.
static void pointer_holders_add(const struct frame_statement *culprit, struct descent descent)
{
    struct chain chain = fault_chain(culprit->site.examination);
    const struct link *end = chain_end(&chain);
    if (!end || end->activation != culprit->site.activation || end->term->sort != TERM_LOAD)
        return;
    struct linear address = scope_linear(descent.scope, end->term->parts[0]);
    descent.address = &address;
    for (uint64_t offset = 0; offset < type_size(descent.class) && offset < OBJECT_BYTES_MAX; offset += WORD_SIZE) {
        paths_at_address(&descent, end->term->node);
        address.constant -= WORD_SIZE;
    }
}

static struct name object_name(const struct frame_statement *culprit, const struct method_call *call)
{
    struct scope *scope = culprit->statement.scope;
    struct linear address = call->object ? scope_linear(scope, call->object) : (struct linear){0};
    struct paths paths = {0};
    struct descent descent = {.scope = scope, .address = &address, .class = place_class(call->method), .found = &paths};
    if (descent.class && call->object)
        paths_at_address(&descent, call->node);
    else if (descent.class && !scope->activation->examination->report->seen.calls.check)
        pointer_holders_add(culprit, descent);
    struct candidates candidates = {0};
    FOR_EACH (path, &paths)
        VECTOR_PUSH(scope->activation->arena, &candidates, {.path = *path});
    return name_choose(&culprit->statement, &candidates);
}

static bool holds_nothing(struct examination *examination, const struct value *object)
{
    struct contents contents;
    uint64_t pointer;
    if (!printer_read(examination->arena, examination->target, object, 1, &contents) ||
        contents.verdict != CONTENTS_SOUND)
        return false;
    if (contents.shape == SHAPE_POINTER)
        return contents.children.count && value_number(examination->target, contents.children.items, &pointer) &&
               !pointer;
    return contents.shape == SHAPE_HOLDER && !contents.children.count;
}

// Each of these methods asserts just one thing.
static void assertion_explain(const struct frame_statement *culprit, const struct method_call *call,
                              const struct value *object, struct seen_value *found)
{
    struct examination *examination = culprit->site.examination;
    uint64_t count;
    if (text_among(call->name, "operator* operator->") && holds_nothing(examination, object))
        found->flaw = FLAW_EMPTY;
    if (!text_among(call->name, "operator[] front back top pop pop_back pop_front") ||
        !sequence_count(examination, *object, &count))
        return;
    if (!count) {
        found->flaw = FLAW_EMPTY;
    } else if (text_equal(call->name, "operator[]")) {
        found->count = KNOWN(count);
        struct scope *scope = culprit->statement.scope;
        struct linear index = call->index ? scope_linear(scope, call->index) : (struct linear){0};
        uint64_t number;
        bool is_known = call->index && linear_value(scope, &index, &number);
        found->flaw = is_known && number < count ? FLAW_UNKNOWN : FLAW_INDEX_OUTSIDE;
        found->index = is_known ? KNOWN(number) : (struct amount){0};
        index_describe(examination, is_known && index.count ? index_text(scope, &index) : NULL, found);
    }
}

// A constructor is meant to start from any bytes.
static bool is_constructor(const struct method_call *call)
{
    const char *class = type_qualified_name(place_class(call->method));
    return text_ends(class, call->name);
}

void examine_receiver(struct examination *examination)
{
    struct report *report = examination->report;
    const struct seen_fault *fault = &report->seen.fault;
    struct seen_value found = report->seen.value;
    bool is_assertion =
        report->kind == KIND_ASSERTION && frames_find(report_frames(report), (size_t)report->culprit_index,
                                                      "std::__glibcxx_assert_fail std::__replacement_assert");
    bool is_near_null = fault->has_address && fault->address + PAGE_BYTES < 2 * (uint64_t)PAGE_BYTES;
    if (report->culprit_index < 1 || found.name || (!is_assertion && !is_near_null))
        return;
    const struct frame_statement *culprit = frame_statement_open(examination, report->culprit_index);
    if (!culprit || (!culprit->site.frame->inline_depth && !culprit->site.activation->is_in_call))
        return;
    // An optimiser lets the checks of several calls share one failure.
    if (is_assertion && culprit->site.frame->inline_depth && join_before_call(culprit->site.activation) != NO_NODE)
        return;
    struct method_call call =
        culprit->site.frame->inline_depth ? inlined_call(&culprit->site) : real_call(culprit->site.activation);
    if (!call.method || !call.method->scopes || !text_starts(call.method->function, "std::"))
        return;
    call.name = function_own_name(examination->arena, call.method->function);
    struct name name = object_name(culprit, &call);
    struct value object;
    if (!name.text || !path_present_value(&culprit->statement, name.path, &object))
        return;
    found.flaw = FLAW_UNKNOWN;
    if (is_assertion)
        assertion_explain(culprit, &call, &object, &found);
    else if (!is_constructor(&call) && report->seen.calls.stage != STAGE_BEFORE_MAIN &&
             value_is_blank(examination->target, &object))
        found.flaw = FLAW_BLANK;
    if (found.flaw == FLAW_UNKNOWN)
        return;
    found.where = report->witness;
    report->seen.value = found;
    name_report(culprit, &name);
}
