#include "core/commands/why/verdict.h"

#include "core/base/path.h"
#include "core/base/text.h"
#include "core/diagnose/diagnose.h"
#include "core/report/allocator.h"

#include <inttypes.h>
#include <string.h>

enum { ALLOCATOR_FRAMES_MAX = 8 };

static const char MAY_BE_KEPT[] = "the block may have come from realloc, and have kept what an earlier one held";

void verdict_refuse(struct report *crash, const char *reason, ...)
{
    va_list arguments;
    va_start(arguments, reason);
    report_note(crash, STORE_REFUSAL "%s was not found: %s.",
                crash->word && crash->word->is_source ? " to the copy's source" : "",
                arena_vprintf(crash->arena, reason, arguments));
    va_end(arguments);
}

bool verdict_needs_loads(const struct report *crash, const struct watched_crash *watched)
{
    if (!crash->word->load_end || !watched->store->has_happened)
        return false;
    if (watched->store->left != crash->word->value || !watched->is_by_crashed_thread ||
        !watched->found.origin.frames.count)
        return true;
    // A store after the load was made under the function that loaded.
    const struct trail *trail = &crash->trail;
    const struct frame *loader = trail->count ? trail_step_frame(crash, &trail->items[trail->count - 1]) : NULL;
    FOR_EACH (frame, &watched->found.origin.frames)
        if (!loader || text_equal(frame->function, loader->function) || frame->address == loader->address)
            return true;
    return !loader || trail->items[trail->count - 1].how != HOW_LOADED;
}

static const char *word_name(const struct report *crash)
{
    return crash->word->name        ? crash->word->name
           : crash->word->is_source ? "The word that it was copied from"
                                    : "The word that the value was read from";
}

static const char *value_text(const struct report *crash, uint64_t value)
{
    if (crash->word->is_number && value <= INT32_MAX)
        return arena_printf(crash->arena, "%" PRIu64, value);
    int64_t negative = crash->word->size == HALF_WORD ? (int32_t)value : (int64_t)value;
    if (crash->word->is_number && negative < 0 && negative >= INT16_MIN)
        return arena_printf(crash->arena, "0x%" PRIx64 " (%" PRId64 ")", value, negative);
    if (value)
        return arena_printf(crash->arena, "0x%" PRIx64, value);
    return crash->word->size == WORD_SIZE && crash->kind != KIND_DIVISION_BY_ZERO && !crash->word->is_allocators
               ? "NULL"
               : "0";
}

static void never_stored_describe(struct report *crash)
{
    const struct watched_word *word = crash->word;
    struct seen_store seen = {SEEN_IN_RERUN, word_name(crash), .is_zero = !word->value};
    if (word->block_record || word->function_entry)
        seen.owner = word->block_record ? WORD_OF_BLOCK : WORD_OF_CALL;
    diagnose_further(crash, &(struct observations){.store = seen});
    if (!word->value)
        report_note(crash, "A watchpoint would not have seen a system call, such as read, put a zero there.");
}

static unsigned allocator_roles(const struct frames *frames)
{
    unsigned roles = 0;
    for (size_t i = 0; i < frames->count && i < ALLOCATOR_FRAMES_MAX && !frames->items[i].user; i++)
        roles |= allocator_role(frames->items[i].function);
    return roles;
}

static void stored_origin_add(struct report *crash, const struct watched_crash *watched, bool shows_values)
{
    const struct store *store = watched->store;
    struct origin *origin = VECTOR_PUSH(crash->arena, &crash->origins, watched->found.origin);
    origin->name = word_name(crash);
    if (shows_values && !crash->word->is_random) {
        origin->value = value_text(crash, store->value);
        origin->before = store->has_before && store->before != store->value ? value_text(crash, store->before) : NULL;
    }
    origin->thread =
        watched->is_by_crashed_thread || store->is_inherited ? NULL : arena_strdup(crash->arena, store->thread_name);
    FOR_EACH (note, &watched->found.notes)
        report_add_note(crash, *note);
    if (store->left != store->value)
        report_note(crash, "That store made the condition false. Later ones changed the value, and left it false.");
    if (store->is_inherited)
        report_note(crash, "That store was made before this process was forked.");
    struct seen_store seen = {SEEN_IN_RERUN, origin->name, origin->value, .has_happened = true};
    diagnose_further(crash, &(struct observations){.store = seen});
}

// The store was to an earlier block at the same address, or was the allocator's own.
static void earlier_store_judge(struct report *crash, const struct watched_crash *watched)
{
    bool was_live = watched->store->block.address == watched->block.address && !watched->store->block.freed;
    unsigned roles = allocator_roles(&watched->found.origin.frames);
    if ((roles & ALLOCATOR_GIVES) && (roles & ALLOCATOR_TAKES))
        verdict_refuse(crash, "realloc copied the word here, and its earlier place was not watched");
    else if (was_live && crash->word->may_be_reallocated)
        verdict_refuse(crash, "%s", MAY_BE_KEPT);
    else
        never_stored_describe(crash);
}

static void store_judge(struct report *crash, const struct watched_crash *watched, bool shows_values)
{
    const struct watched_word *word = crash->word;
    const struct frames *frames = &watched->found.origin.frames;
    if (!frames->count)
        verdict_refuse(crash, "its stack could not be read");
    else if (word->is_allocators && allocator_roles(frames))
        verdict_refuse(crash, "the header was last written by the allocator, so the damage lies in another word");
    else if (word->block_record && watched->store->block.serial != watched->block.serial)
        earlier_store_judge(crash, watched);
    else if (path_is_loader(frames->items[0].module)) // it gives globals their first values
        never_stored_describe(crash);
    else
        stored_origin_add(crash, watched, shows_values);
}

bool verdict_give(struct report *crash, const struct report *again, const struct watched_crash *watched,
                  bool shows_values)
{
    const struct watched_word *word = crash->word->is_source ? crash->word : again->word;
    size_t origin_count = crash->origins.count;
    const struct store *store = watched->store;
    bool is_untouched =
        !store->has_happened && watched->value == word->value && watched->is_as_at_start && !word->is_shared;
    if (word->value != crash->word->value && !word->is_random)
        verdict_refuse(crash, "a later run crashed on another value");
    else if (!store->has_happened && word->may_be_reallocated)
        verdict_refuse(crash, "%s", MAY_BE_KEPT);
    else if (is_untouched && !word->is_allocators)
        never_stored_describe(crash);
    else if (!store->has_happened ||
             (store->left != word->value && store->left != watched->value && !watched->is_last_store_seen))
        verdict_refuse(crash, "the word was last changed by the kernel or another process");
    else if (store->left != word->value)
        verdict_refuse(crash, "the word was changed again after the bad value had been read");
    else
        store_judge(crash, watched, shows_values);
    bool is_copy = crash->origins.count > origin_count && watched->found.source;
    if (is_copy && watched->found.source_allocation)
        VECTOR_PUSH(crash->arena, &crash->origins, *watched->found.source_allocation)->name =
            watched->found.source->name;
    return is_copy;
}
