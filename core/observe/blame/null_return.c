#include "core/observe/blame/null_return.h"

#include "core/base/text.h"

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
static bool may_have_twin_return(struct examination *examination, const struct frame *frame, int function_line)
{
    struct source_file *source = frame_source(examination, frame, frame->line);
    int depth = 0, line = function_line;
    for (int i = 0; line && i < FUNCTION_LINES_MAX; i++, line = source_next_code(source, line, 1)) {
        struct tokens tokens = source_tokens(source, line);
        for (size_t at = 0; at < tokens.count; at++) {
            bool returns_null = token_is(&tokens, at + 1, "0") || tokens_have(&tokens, "NULL nullptr");
            if (line != frame->line && token_is(&tokens, at, "return") && returns_null)
                return true;
            depth += token_is(&tokens, at, "{") - token_is(&tokens, at, "}");
            if (depth <= 0 && line >= frame->line && token_is(&tokens, at, "}"))
                return false;
        }
    }
    return true;
}

struct frame *null_return_frame(const struct site *caller, const struct chain *chain, const struct place *place,
                                bool is_optimised)
{
    struct examination *examination = caller->examination;
    if (!place || !place->file || chain_end(chain)->value || !chain->is_pointer)
        return NULL;
    struct frame frame = {
        .function = place->function,
        .file = source_locate(examination->settings, examination->arena, place->file, caller->frame->module),
        .line = place->line,
        .built_ns = caller->frame->built_ns};
    struct tokens tokens = frame_tokens(examination, &frame, frame.line);
    if (is_optimised &&
        (!literal_among(&tokens, frame.line, chain) || may_have_twin_return(examination, &frame, place->function_line)))
        return NULL;
    return arena_copy(examination->arena, &frame, sizeof frame);
}
