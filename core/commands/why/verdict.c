#include "core/commands/why/verdict.h"

#include "core/attribute/attribute.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/commands/why/shared_store.h"
#include "core/source/excerpt.h"

#include <inttypes.h>
#include <string.h>

enum { ALLOCATOR_FRAMES_MAX = 8 };

static const char MAY_BE_KEPT[] = "the block may have come from realloc, and have kept what an earlier one held";

void verdict_refuse(struct report *crash, const char *reason, ...)
{
    va_list arguments;
    va_start(arguments, reason);
    report_note(crash, "The store was not found: %s.", arena_vprintf(crash->arena, reason, arguments));
    va_end(arguments);
}

bool verdict_needs_loads(const struct report *crash, const struct finding *finding)
{
    if (!crash->word->load_end || !finding->store->has_happened)
        return false;
    if (finding->store->value != crash->word->value || !finding->is_by_crashed_thread || !finding->stack.frames.count)
        return true;
    // A store after the load was made under the function that loaded.
    const struct trail *trail = &crash->trail;
    const struct frame *loader = trail->count ? trail_step_frame(crash, &trail->items[trail->count - 1]) : NULL;
    FOR_EACH (frame, &finding->stack.frames)
        if (!loader || text_equal(frame->function, loader->function) || frame->address == loader->address)
            return true;
    return !loader || trail->items[trail->count - 1].how != HOW_LOADED;
}

static const char *word_name(const struct report *crash)
{
    return crash->word->name ? crash->word->name : "The word that the value was read from";
}

static const char *value_text(const struct report *crash, uint64_t value)
{
    if (value)
        return arena_printf(crash->arena, "0x%" PRIx64, value);
    return crash->word->size == WORD_SIZE && crash->kind != KIND_DIVISION_BY_ZERO && !crash->word->is_allocators
               ? "NULL"
               : "0";
}

static void never_stored_describe(struct report *crash)
{
    const struct watched_word *word = crash->word;
    const char *since = word->block_record     ? "after its block was allocated"
                        : word->function_entry ? "after its function was entered"
                                               : "since it started";
    bool has_initial_value = word->value && !word->block_record && !word->function_entry;
    report_detail(crash, "%s %s: the program stored nothing there %s.", word_name(crash),
                  has_initial_value ? "still has its initial value" : "was never set", since);
    if (!word->value)
        report_note(crash, "A watchpoint would not have seen a system call, such as read, put a zero there.");
}

static bool is_under(const struct frames *frames, const char *functions)
{
    return frames_find(frames, ALLOCATOR_FRAMES_MAX, functions);
}

static void stored_origin_add(struct report *crash, const struct finding *finding, const struct settings *settings)
{
    const struct store *store = finding->store;
    struct report *scratch = report_create(crash->arena);
    scratch->process = crash->process;
    struct origin *origin =
        VECTOR_PUSH(crash->arena, &scratch->origins, {.role = ROLE_STORED, .name = word_name(crash)});
    origin->frames = finding->stack.frames;
    analyze_frames(scratch, settings);
    if (settings->values) {
        origin->value = crash->word->is_random ? NULL : value_text(crash, store->value);
        origin->before = store->has_before && !crash->word->is_random ? value_text(crash, store->before) : NULL;
    }
    origin->thread =
        finding->is_by_crashed_thread || store->is_inherited ? NULL : arena_strdup(crash->arena, store->thread_name);
    if (origin->culprit && origin->culprit == origin->frames.items && finding->stack.sharing.sort != STORE_OWN)
        shared_store_place(crash, origin->culprit, &finding->stack.sharing);
    if (store->is_inherited)
        report_note(crash, "That store was made before this process was forked.");
    origin->source = origin->culprit ? excerpt_read(crash, origin->culprit, 0) : NULL;
    VECTOR_PUSH(crash->arena, &crash->origins, *origin);
}

// The store was to an earlier block at the same address, or was the allocator's own.
static void earlier_store_judge(struct report *crash, const struct finding *finding)
{
    bool was_live = finding->store->block.address == finding->block.address && !finding->store->block.freed;
    if (is_under(&finding->stack.frames, "realloc"))
        verdict_refuse(crash, "realloc copied the word here, and its earlier place was not watched");
    else if (was_live && crash->word->may_be_reallocated)
        verdict_refuse(crash, "%s", MAY_BE_KEPT);
    else
        never_stored_describe(crash);
}

static void store_judge(struct report *crash, const struct finding *finding, const struct settings *settings)
{
    const struct watched_word *word = crash->word;
    const struct frames *frames = &finding->stack.frames;
    bool is_by_allocator = is_under(frames, "malloc calloc realloc free _int_malloc _int_free");
    if (!frames->count)
        verdict_refuse(crash, "its stack could not be read");
    else if (word->is_allocators && is_by_allocator)
        verdict_refuse(crash, "the header was last written by the allocator, so the damage lies in another word");
    else if (word->block_record && finding->store->block.serial != finding->block.serial)
        earlier_store_judge(crash, finding);
    else if (path_is_loader(frames->items[0].module)) // it gives globals their first values
        never_stored_describe(crash);
    else
        stored_origin_add(crash, finding, settings);
}

void verdict_give(struct report *crash, const struct report *again, const struct finding *finding,
                  const struct settings *settings)
{
    const struct watched_word *word = again->word;
    const struct store *store = finding->store;
    bool is_untouched =
        !store->has_happened && finding->value == word->value && finding->is_as_at_start && !word->is_shared;
    if (word->value != crash->word->value && !word->is_random)
        verdict_refuse(crash, "the second run crashed on another value");
    else if (!store->has_happened && word->may_be_reallocated)
        verdict_refuse(crash, "%s", MAY_BE_KEPT);
    else if (is_untouched && !word->is_allocators)
        never_stored_describe(crash);
    else if (!store->has_happened || (store->value != word->value && store->value != finding->value))
        verdict_refuse(crash, "the word was last changed by the kernel or another process");
    else if (store->value != word->value)
        verdict_refuse(crash, "the word was changed again after the bad value had been read");
    else
        store_judge(crash, finding, settings);
}
