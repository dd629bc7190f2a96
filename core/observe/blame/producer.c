#include "core/observe/blame/producer.h"

#include "core/base/text.h"
#include "core/flow/name/call_paths.h"
#include "core/flow/name/naming.h"
#include "core/flow/slice/merged_tails.h"
#include "core/flow/slice/returns.h"
#include "core/observe/blame/inlined_source.h"
#include "core/observe/blame/null_return.h"

struct search {
    const struct frame_statement *opened;
    struct examination *examination;
    const struct chain *chain;
    const struct link *end;
    size_t node;               // where that was made
    const struct place *place; // of the end's instruction, in the frame's function
    struct scope scope;        // and the statement there
    struct statement statement;
    struct producer *producer;
};

bool chain_ends_in(const struct chain *chain, const struct site *site)
{
    const struct link *end = chain_end(chain);
    return end->activation == site->activation &&
           (!site->frame->inlined || place_in_call(end->activation, chain_source_node(chain), site->place));
}

static struct name end_name(struct search *search)
{
    struct paths paths = {0};
    if (search->end->term->sort == TERM_RESULT)
        call_paths_add(&search->scope, search->end->term, WORD_SIZE, &paths);
    else
        load_paths_add(&search->scope, search->end->term, &paths);
    struct candidates candidates = {0};
    FOR_EACH (path, &paths)
        VECTOR_PUSH(search->examination->arena, &candidates, {.path = *path});
    return name_choose(&search->statement, &candidates);
}

static void argument_names_find(struct search *search, const struct name *call)
{
    const struct tokens *tokens = &search->statement.tokens;
    size_t node = search->node;
    struct scope *present = search->opened->statement.scope;
    const struct bindings *bindings = scope_bindings(present, node);
    for (size_t i = call->range.start; call->is_spelled && i < call->range.end; i++) {
        bool has_changed = false;
        FOR_EACH (binding, bindings)
            has_changed |= token_is(tokens, i, binding->variable->name) && binding_has_changed(present, binding, node);
        const struct variable *then = place_variable(search->place, tokens->items[i].text);
        const struct variable *now = place_variable(present->place, tokens->items[i].text);
        bool is_same = then && now && then->line == now->line;
        if (is_same && !has_changed && search->end->valid_at == present->node && !token_is(tokens, i - 1, ". ->"))
            strings_add_once(search->examination->arena, &search->producer->argument_names, tokens->items[i].text);
    }
}

static bool result_describe(struct search *search)
{
    struct callee callee = callee_of(search->end->activation, search->end->term->node);
    struct name name = end_name(search);
    bool is_optimised = true;
    const struct place *place = NULL;
    if (callee.function && search->chain->is_pointer && !search->end->value)
        place = null_return_place(search->examination, callee.entry, &is_optimised);
    search->producer->how = HOW_RETURNED;
    search->producer->expression = name.text;
    search->producer->function = callee.name;
    search->producer->returned_at = null_return_frame(&search->opened->site, search->chain, place, is_optimised);
    argument_names_find(search, &name);
    return true;
}

// The value was made in a function that was inlined at this line, and has returned.
static bool inlined_result_describe(struct search *search)
{
    const struct place *inner = search->place - 1;
    struct arena *arena = search->examination->arena;
    if (!inner->function || !inner->scopes || !place_result_type(inner))
        return false;
    struct path call = {STEP_CALL,
                        .name = function_own_name(arena, inner->function),
                        .standing = STANDING_FIRM,
                        .line = search->place->line,
                        .column = search->place->column,
                        .has_arguments = true};
    struct candidates candidates = {0};
    VECTOR_PUSH(arena, &candidates, {.path = &call});
    struct name name = name_choose(&search->statement, &candidates);
    search->producer->how = HOW_RETURNED;
    search->producer->expression = name.is_spelled ? name.text : NULL;
    search->producer->function = inner->function;
    argument_names_find(search, &name);
    return true;
}

static bool constant_describe(struct search *search, const struct place *innermost)
{
    struct activation *activation = search->end->activation;
    bool is_optimised = activation_is_optimised(activation, search->end->term->node);
    if (innermost != search->place) {
        search->producer->returned_at =
            null_return_frame(&search->opened->site, search->chain, innermost, is_optimised);
        return search->producer->returned_at && inlined_result_describe(search);
    }
    search->producer->how = HOW_CONSTANT;
    search->producer->expression = search->end->value ? NULL : search->chain->is_pointer ? "NULL" : "0";
    bool is_frame_address = search->end->term->node == activation->node && search->end->value;
    return !is_frame_address &&
           (!is_optimised || literal_among(&search->statement.tokens, search->place->line, search->chain));
}

static bool load_describe(struct search *search, const struct place *innermost)
{
    struct name name = end_name(search);
    if (!name.is_spelled && innermost != search->place)
        return inlined_result_describe(search);
    search->producer->how = HOW_LOADED;
    search->producer->expression = name.text;
    // Whatever wrote a local variable through its address is not known, and an optimiser may misplace a load.
    if (name.text && name.path->step == STEP_VARIABLE && path_is_local(name.path))
        return false;
    if (term_stored(search->end->activation, search->end->term) && !name.text)
        return false;
    return name.is_spelled || !activation_is_optimised(search->end->activation, search->end->term->node);
}

static bool end_describe(struct search *search)
{
    const struct place *innermost = activation_places(search->end->activation, search->node)->items;
    if (search->node != search->end->term->node)
        return innermost != search->place && inlined_result_describe(search);
    switch (search->end->term->sort) {
    case TERM_RESULT:
        return innermost == search->place ? result_describe(search) : inlined_result_describe(search);
    case TERM_CONSTANT:
        return constant_describe(search, innermost);
    case TERM_LOAD:
        return load_describe(search, innermost);
    default:
        return false;
    }
}

static bool is_mentioned_between(const struct search *search, const struct variable *variable)
{
    const struct frame *frame = search->opened->site.frame;
    struct source_file *source = frame_source(search->examination, frame, frame->line);
    int line = source_next_code(source, variable->line, 1), last = search->opened->statement.tokens.items[0].line;
    for (int i = 0; line < last; i++, line = source_next_code(source, line, 1)) {
        struct tokens tokens = source_tokens(source, line);
        if (!line || i == FUNCTION_LINES_MAX || tokens_have(&tokens, variable->name))
            return true;
    }
    return false;
}

// An optimiser makes a variable's first value where that is used, and gives the instruction that line. The value's own
// line is then the declaration, if it spells what the code has made, and nothing in between can have replaced that.
static bool declaration_describe(struct search *search, const struct name *name)
{
    const struct frame *frame = search->opened->site.frame;
    const struct variable *variable =
        name->is_spelled && name->path->step == STEP_VARIABLE ? name->path->variable : NULL;
    enum term_sort sort = search->end->term->sort;
    if (!variable || variable->is_argument || variable_is_static(variable) || variable->line >= frame->line ||
        (sort != TERM_LOAD && sort != TERM_CONSTANT) || is_mentioned_between(search, variable))
        return false;
    struct tokens tokens = frame_tokens(search->examination, frame, variable->line);
    size_t declared = 0;
    while (declared < tokens.count && !token_is(&tokens, declared, variable->name))
        declared++;
    size_t end = declared;
    while (end < tokens.count && !token_is(&tokens, end, "; ,"))
        end++;
    if (!token_is(&tokens, declared + 1, "=") || !token_is(&tokens, end, ";"))
        return false;
    struct tokens initialiser = {tokens.items + declared + 2, end - declared - 2, 0};
    search->statement = (struct statement){&search->scope, initialiser, variable->line, 0, NULL};
    *search->producer = (struct producer){.line = variable->line, .address = search->producer->address};
    if (sort == TERM_CONSTANT) {
        search->producer->how = HOW_CONSTANT;
        search->producer->expression = search->chain->is_pointer ? "NULL" : "0";
        return !search->end->value && token_is(&tokens, end - 1, "NULL nullptr 0") && token_is(&tokens, end - 2, "= )");
    }
    struct name read = end_name(search);
    search->producer->how = HOW_LOADED;
    search->producer->expression = read.text;
    return read.is_spelled && read.range.end == initialiser.count && !path_is_local(read.path);
}

// The frame's own statement reads the value or calls for it, wherever an optimiser has put the instruction.
static bool is_made_in_statement(const struct chain *chain, const struct site *site, const struct name *name)
{
    enum term_sort sort = chain_end(chain)->term->sort;
    return chain_end(chain)->activation == site->activation && name->is_spelled && !path_is_local(name->path) &&
           (sort == TERM_LOAD || sort == TERM_RESULT);
}

static bool place_is_trusted(const struct site *site, const struct place *place, size_t node)
{
    if (!place || place->is_line_guessed || !text_equal(place->file, site->place->file))
        return false;
    return place->line == site->frame->line ||
           (place->line != place->function_line && !node_may_be_merged(site->activation, node));
}

bool producer_find(const struct frame_statement *opened, const struct chain *chain, const struct name *name,
                   struct producer *producer)
{
    const struct site *site = &opened->site;
    struct search search = {opened, site->examination, chain, chain_end(chain), .producer = producer};
    bool is_own = is_made_in_statement(chain, site, name);
    if (chain->is_cut || (!is_own && !chain_ends_in(chain, site)) || site->frame->generated_file)
        return false;
    size_t node = search.node = chain_source_node(chain);
    search.place = place_in_call(site->activation, node, site->place);
    *producer = (struct producer){.how = HOW_LOADED, .expression = name->text};
    if (place_is_trusted(site, search.place, node)) {
        search.scope = scope_open(site->activation, search.place, node);
        search.statement =
            (struct statement){&search.scope, frame_tokens(site->examination, site->frame, search.place->line),
                               search.place->line, search.place->column, NULL};
        producer->line = search.place->line;
        producer->column = search.place->column;
        producer->address = activation_instruction(site->activation, node)->address;
        if ((!is_own || search.end->term->sort == TERM_RESULT) && !end_describe(&search) && !is_own)
            return declaration_describe(&search, name);
    } else if (!is_own) {
        return false;
    }
    if (is_own) {
        const struct token *first = &opened->statement.tokens.items[name->range.start];
        bool is_culprit = site->frame == site->examination->report->culprit;
        producer->expression = name->text;
        producer->line = is_culprit ? site->frame->line : first->line;
        producer->column = first->column;
        producer->address = activation_instruction(site->activation, node)->address;
    }
    return true;
}
