// An optimiser makes a constant argument where it is used. DWARF says that the argument is that constant, and the
// source must agree that the caller has passed it.
#include "core/observe/blame/literal_argument.h"

#include "core/flow/name/call_paths.h"

enum { ARGUMENTS_MAX = 16 };

struct arguments {
    size_t count;
    struct token_range ranges[ARGUMENTS_MAX];
};

// In the brackets after the name. None unless it stands there exactly once.
static struct arguments arguments_find(const struct tokens *tokens, const char *function)
{
    size_t opening = 0, found = 0;
    for (size_t i = 0; i < tokens->count; i++) {
        if (token_is(tokens, i, function) && token_is(tokens, i + 1, "(")) {
            opening = i + 1;
            found++;
        }
    }
    struct arguments arguments = {0};
    size_t closing = found == 1 ? token_partner(tokens, opening) : SIZE_MAX, start = opening + 1;
    for (size_t i = start; closing != SIZE_MAX && i <= closing && arguments.count < ARGUMENTS_MAX; i++) {
        if (token_is(tokens, i, "<")) // a template's commas part no arguments
            return (struct arguments){0};
        if (token_is(tokens, i, "( [ {") && token_partner(tokens, i) != SIZE_MAX) {
            i = token_partner(tokens, i);
        } else if (i == closing || token_is(tokens, i, ",")) {
            arguments.ranges[arguments.count++] = (struct token_range){start, i};
            start = i + 1;
        }
    }
    return arguments;
}

static bool may_be_assigned(struct examination *examination, const struct frame *frame, const char *name)
{
    struct source_file *source = frame_source(examination, frame, frame->function_line);
    if (frame->line - frame->function_line > FUNCTION_LINES_MAX)
        return true;
    for (int line = frame->function_line; line <= frame->line; line++) {
        struct tokens tokens = source_tokens(source, line);
        for (size_t i = 0; i < tokens.count; i++)
            if (token_is(&tokens, i, name) && token_is(&tokens, i + 1, "=") && !token_is(&tokens, i - 1, ". ->"))
                return true;
    }
    return false;
}

bool is_literal_argument(const struct frame_statement *opened, const struct chain *chain, const struct name *name)
{
    struct examination *examination = opened->site.examination;
    const struct frame *frame = opened->site.frame, *caller = frame + 1;
    const struct link *end = chain_end(chain);
    bool is_constant_null = end->term->sort == TERM_CONSTANT && !end->value && !chain->is_cut;
    bool is_constant_argument = name->is_spelled && name->path->step == STEP_VARIABLE &&
                                name->path->variable->is_argument && name->path->standing == STANDING_CONSTANT;
    if (!frame->inlined || !frame->function || !caller->user || !is_constant_null || !is_constant_argument)
        return false;
    const char *function = function_own_name(examination->arena, frame->function);
    struct tokens heading = frame_tokens(examination, frame, frame->function_line);
    struct tokens call = frame_tokens(examination, caller, caller->line);
    struct arguments declared = arguments_find(&heading, function), given = arguments_find(&call, function);
    for (size_t i = 0; i < declared.count && declared.count == given.count; i++)
        if (token_is(&heading, declared.ranges[i].end - 1, name->text))
            return given.ranges[i].end == given.ranges[i].start + 1 &&
                   token_is(&call, given.ranges[i].start, "NULL nullptr") &&
                   !may_be_assigned(examination, frame, name->text);
    return false;
}
