// A module moves by whole pages, so a name and the low bits of an address leave few places. The other frames decide.
#include "core/symbolize/placement.h"

#include "core/arch/architecture.h"
#include "core/base/text.h"
#include "core/debuginfo/names.h"

#include <string.h>

enum { ANCHORS_MAX = 32, TRIALS_MAX = 256 };

struct search {
    struct arena *arena;
    const struct frames *frames;
    struct module *module;
    const char *logged_path;
    struct code_segment code;
    int trials, best_score;
    uint64_t best_bias;
    bool is_tied;
};

bool module_has_call_ending_at(const struct module *module, uint64_t offset)
{
    size_t size = 0;
    const uint8_t *code = module_bytes(module, offset + 1 - CALL_SIZE_MAX, &size);
    return code && size >= CALL_SIZE_MAX && architecture.code_ends_with_call(code);
}

// The part of a name that stands in its mangled form too. NULL for an operator or a lambda.
static const char *last_identifier(struct arena *arena, const char *function)
{
    const char *name = name_without_arguments(arena, name_from_symbol(arena, name_shorten(arena, function)));
    for (const char *scope; (scope = strstr(name, "::"));)
        name = scope + strlen("::");
    name += *name == '~';
    for (const char *at = name; *at; at++)
        if (!is_identifier_byte(*at))
            return NULL;
    return *name && !text_starts(name, "operator") ? name : NULL;
}

static bool frame_is_open(const struct search *search, const struct frame *frame)
{
    return frame->offset_base == OFFSET_IN_PROCESS && text_equal(frame->module, search->logged_path);
}

static bool frame_falls_in_code(const struct search *search, const struct frame *frame, uint64_t bias)
{
    return frame_is_open(search, frame) && frame->offset - bias - search->code.address < search->code.size;
}

static bool function_at_holds(struct module *module, uint64_t offset, const char *word)
{
    const struct symbol *symbol = module_function_at(module, offset);
    return symbol && strstr(symbol->name, word);
}

// How many names agree with the bias, or 0 if any frame speaks against it. A signal may have stopped the first
// anywhere.
static int bias_score(const struct search *search, uint64_t bias)
{
    int score = 0;
    bool is_first = true;
    FOR_EACH (frame, search->frames) {
        if (!frame_falls_in_code(search, frame, bias))
            continue;
        uint64_t offset = frame->offset - bias;
        const char *word = frame->function ? last_identifier(search->arena, frame->function) : NULL;
        if ((!is_first && !module_has_call_ending_at(search->module, offset)) ||
            (word && !function_at_holds(search->module, offset, word)))
            return 0;
        score += word != NULL;
        is_first = false;
    }
    return score;
}

static void bias_try(struct search *search, uint64_t bias)
{
    if (search->best_score && bias == search->best_bias)
        return;
    int score = bias_score(search, bias);
    search->trials++;
    search->is_tied = score > search->best_score ? false : search->is_tied || score == search->best_score;
    if (score > search->best_score) {
        search->best_score = score;
        search->best_bias = bias;
    }
}

static void anchor_try(struct search *search, const struct frame *anchor)
{
    const char *word = last_identifier(search->arena, anchor->function);
    struct symbols symbols = word ? module_functions_holding(search->module, search->arena, word) : (struct symbols){0};
    FOR_EACH (symbol, &symbols) {
        uint64_t into = (anchor->offset - symbol->start) % PAGE_BYTES;
        if (into >= symbol->size || !text_equal(last_identifier(search->arena, symbol->name), word))
            continue;
        for (; into < symbol->size && search->trials < TRIALS_MAX; into += PAGE_BYTES)
            bias_try(search, anchor->offset - symbol->start - into);
    }
}

bool module_contradicts_name(struct module *module, uint64_t offset, const char *function)
{
    SCOPED_ARENA(arena);
    const char *word = last_identifier(arena, function);
    if (!word || !module_function_at(module, offset))
        return false;
    struct symbols symbols = module_functions_holding(module, arena, word);
    FOR_EACH (symbol, &symbols)
        if (offset - symbol->start < symbol->size)
            return false;
    return true;
}

bool frames_place_in(struct frames *frames, struct module *module, const char *logged_path)
{
    SCOPED_ARENA(arena);
    struct search search = {.arena = arena, .frames = frames, .module = module, .logged_path = logged_path};
    if (!module->elf || module_is_foreign(module) || !module_code_segment(module, &search.code))
        return false;
    int anchors = 0;
    FOR_EACH (frame, frames)
        if (frame_is_open(&search, frame) && frame->function && anchors++ < ANCHORS_MAX)
            anchor_try(&search, frame);
    if (!search.best_score || search.is_tied || search.trials >= TRIALS_MAX)
        return false;
    // A line that the log gives is surer than that of code which several statements may share.
    FOR_EACH (frame, frames)
        if (!frame->file && frame_falls_in_code(&search, frame, search.best_bias))
            *frame = (struct frame){.function = frame->function,
                                    .module = module->path,
                                    .address = frame->address,
                                    .offset = frame->offset - search.best_bias};
    return true;
}
