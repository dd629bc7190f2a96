#include "core/observe/blame/null_return.h"

#include "core/attribute/attribute.h"
#include "core/base/text.h"

#include <string.h>

// An optimiser shares one constant among its uses, so the instruction's line counts only if it has the literal.
const char *literal_among(const struct tokens *tokens, int line, const struct chain *chain)
{
    const struct link *end = chain_end(chain);
    FOR_EACH (token, tokens) {
        bool is_zero = text_among(token->text, chain->is_pointer ? "NULL nullptr" : "0");
        if (token->line == line && (end->value ? chain->is_pointer && *token->text == '"' : is_zero))
            return token->text;
    }
    return NULL;
}

// An optimiser makes one instruction of two `return NULL`, and nothing in the code shows that it has.
static bool may_have_twin_return(struct examination *examination, struct source_cache *sources,
                                 const struct frame *frame, int function_line)
{
    const struct excerpt *source = frame_excerpt(examination, sources, frame, frame->line, FUNCTION_LINES_MAX);
    const char *heading = excerpt_line(source, function_line), *text;
    for (int line = function_line; heading && (text = excerpt_line(source, line)); line++) {
        bool has_null = text_word(text, "NULL") || text_word(text, "nullptr") || text_contains(text, "return 0");
        if (line != frame->line && has_null && text_word(text, "return"))
            return true;
        size_t indent = strspn(text, " \t");
        if (line >= frame->line && indent <= strspn(heading, " \t") && strchr(text, '}'))
            return false;
    }
    return true;
}

struct frame *null_return_frame(const struct site *caller, struct source_cache *sources, const struct chain *chain,
                                const struct place *place, bool is_optimised)
{
    struct examination *examination = caller->examination;
    if (!place || !place->file || chain_end(chain)->value || !chain->is_pointer)
        return NULL;
    struct frame frame = {
        .function = place->function,
        .file = source_locate(examination->settings, examination->arena, place->file, caller->frame->module),
        .line = place->line,
        .built_ns = caller->frame->built_ns};
    struct tokens tokens = frame_tokens(examination, sources, &frame, frame.line);
    if (is_optimised && (!literal_among(&tokens, frame.line, chain) ||
                         may_have_twin_return(examination, sources, &frame, place->function_line)))
        return NULL;
    return arena_copy(examination->arena, &frame, sizeof frame);
}
