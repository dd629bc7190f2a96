#include "core/base/path.h"
#include "core/base/text.h"
#include "core/commands/why/experiments.h"
#include "core/diagnose/diagnose.h"
#include "core/report/allocator.h"

static const struct block_names *suspects_of(const struct report *crash)
{
    return crash->clues && crash->clues->suspects.count ? &crash->clues->suspects : NULL;
}

static bool has_read_heap(const struct report *crash)
{
    return crash->clues && crash->clues->has_read_heap;
}

static bool is_plainly_of_heap(const struct report *crash)
{
    bool is_of_other_word = crash->word && !has_read_heap(crash); // such as a wild pointer in a global, given to free
    return (crash->kind == KIND_HEAP_CORRUPTION && !is_of_other_word) || report_has_fact(crash, FACT_USE_AFTER_FREE) ||
           report_has_fact(crash, FACT_DEAD_OBJECT);
}

bool may_come_from_heap(const struct report *crash)
{
    bool is_wild = (crash->kind == KIND_BAD_ADDRESS || crash->kind == KIND_BAD_JUMP) && !crash->word;
    return is_plainly_of_heap(crash) || is_wild || has_read_heap(crash);
}

// One that is given a guarded block looks for its own header, which the program has not done.
static bool is_in_other_allocator(const struct report *error)
{
    const struct frames *frames = report_frames(error);
    return frames->count && path_is_libc(frames->items->module) && allocator_role(frames->items->function);
}

static struct report *memory_error_among(const struct report_list *reports)
{
    FOR_EACH (report, reports)
        if ((*report)->clues && (*report)->clues->caught && !(*report)->expected && !is_in_other_allocator(*report))
            return *report;
    return NULL;
}

static struct report *memory_error_seek(struct inquiry *inquiry, const struct rerun *rerun)
{
    struct rerun_result result = inquiry_rerun(inquiry, inquiry->settings->arena, rerun);
    return memory_error_among(&result.reports);
}

static const struct finding *error_finding(const struct report *error)
{
    FOR_EACH (finding, &error->findings)
        if (text_among(finding->fact, "use-after-free out-of-bounds double-free invalid-free"))
            return finding;
    return NULL;
}

// A block that has held the damaged word explains it if it was used after its end. One that is only overrun does so
// by a write that leads there, or if that is the very access that crashed.
static bool suspect_explains(const struct block_name *suspect, const struct report *crash, const struct report *error)
{
    const struct block_name *caught = error->clues->caught;
    const struct finding *finding = error_finding(error);
    if (!finding || suspect->site != caught->site || suspect->number != (uint16_t)caught->number)
        return false;
    if (!text_equal(finding->fact, "out-of-bounds"))
        return !suspect->is_neighbour;
    bool is_towards_damage = suspect->is_neighbour ? !error->clues->is_before : crash->kind == KIND_HEAP_CORRUPTION;
    return (finding->access == ACCESS_WRITE && is_towards_damage) ||
           (crash->culprit && error->culprit && frame_same_place(crash->culprit, error->culprit));
}

static void memory_error_take(struct inquiry *inquiry, struct report *error)
{
    const struct block_names *suspects = inquiry->crash ? suspects_of(inquiry->crash) : NULL;
    inquiry->memory_error = error;
    for (size_t i = 0; error && suspects && i < suspects->count; i++)
        inquiry->is_error_the_cause |= suspect_explains(&suspects->items[i], inquiry->crash, error);
    inquiry->is_answered |= inquiry->is_error_the_cause;
}

bool suspects_apply(const struct inquiry *inquiry)
{
    return !inquiry->is_answered && suspects_of(inquiry->crash);
}

static bool are_all_guarded(const struct heap_clues *clues)
{
    uint64_t count = 0;
    FOR_EACH (suspect, &clues->suspects)
        count += suspect->count;
    return count <= WIRE_LIVE_BLOCKS_MIN && !clues->has_more_suspects && clues->suspects.count <= WIRE_SUSPECTS_MAX;
}

void suspects_guard(struct inquiry *inquiry)
{
    struct report *crash = inquiry->crash;
    struct rerun rerun = {"with the suspect blocks guarded", WIRE_PLACE_AT_END, .suspects = suspects_of(crash)};
    struct rerun_result result = inquiry_rerun(inquiry, inquiry->settings->arena, &rerun);
    struct report *error = memory_error_among(&result.reports);
    // Only a use between the two frees would be news.
    inquiry->is_answered = is_settled_bad_free(crash);
    if (inquiry->is_answered && (!error || report_has_fact(error, FACT_DOUBLE_FREE)))
        return;
    memory_error_take(inquiry, error);
    // No earlier owner of the address is used again, so the pointer was meant for the present one.
    struct origin *last = report_origin(crash, ROLE_LAST_ALLOCATED);
    if (last && !report_origin(crash, ROLE_LAST_FREED) && !inquiry->memory_error && result.ending == TRACE_FINISHED &&
        are_all_guarded(crash->clues))
        last->role = ROLE_ALLOCATED;
}

bool whole_heap_applies(const struct inquiry *inquiry)
{
    const struct report *crash = inquiry->crash;
    bool is_lost_or_wild = may_come_from_heap(crash) && (inquiry->loss || !crash->word);
    return !inquiry->is_answered && !inquiry->memory_error && (is_plainly_of_heap(crash) || is_lost_or_wild);
}

// With no word to watch, a bad access earlier on is all that another run can show.
bool heap_sweep_applies(const struct inquiry *inquiry)
{
    const struct report *crash = inquiry->crash;
    bool may_be_symptom = crash->kind == KIND_ASSERTION || crash->kind == KIND_ABORT;
    return whole_heap_applies(inquiry) ||
           (!inquiry->is_answered && !inquiry->memory_error && !crash->word && may_be_symptom);
}

void whole_heap_guard(struct inquiry *inquiry)
{
    memory_error_take(
        inquiry, memory_error_seek(inquiry, &(struct rerun){"with a guarded heap", .placement = WIRE_PLACE_AT_END}));
}

void block_starts_guard(struct inquiry *inquiry)
{
    struct rerun rerun = {"with a guard before each block", .placement = WIRE_PLACE_AT_START};
    memory_error_take(inquiry, memory_error_seek(inquiry, &rerun));
}

bool padding_applies(const struct inquiry *inquiry)
{
    return inquiry->memory_error && inquiry->memory_error->clues->is_padding;
}

// The write was found only by what it left. With the block against its guard, it faults.
void padding_guard(struct inquiry *inquiry)
{
    const struct heap_clues *clues = inquiry->memory_error->clues;
    struct rerun rerun = {"with that block against its guard",
                          clues->is_before ? WIRE_PLACE_AT_START : WIRE_PLACE_FLUSH,
                          .suspects = &(struct block_names){clues->caught, 1, 0}};
    struct report *access = memory_error_seek(inquiry, &rerun);
    const struct finding *finding = access ? error_finding(access) : NULL;
    if (finding && text_equal(finding->fact, "out-of-bounds") && finding->access == ACCESS_WRITE &&
        !access->clues->is_padding && access->clues->caught->number == clues->caught->number)
        inquiry->memory_error = access;
}

static bool is_about_block(const struct origin *origin)
{
    return origin->role == ROLE_ALLOCATED || origin->role == ROLE_FREED || origin->role == ROLE_LAST_ALLOCATED ||
           origin->role == ROLE_LAST_FREED;
}

static struct origin access_origin(struct report *error, const struct finding *finding)
{
    struct origin origin = {ROLE_FREED_AGAIN, .culprit = error->culprit, .frames = *report_frames(error),
                            .source = error->source};
    if (text_equal(finding->fact, "invalid-free"))
        origin.name = "a pointer into the block";
    if (text_among(finding->fact, "use-after-free out-of-bounds")) {
        origin.role = finding->access == ACCESS_WRITE ? ROLE_STORED : ROLE_READ;
        origin.name = text_equal(finding->fact, "use-after-free") ? "the freed block" : "memory outside the block";
    }
    return origin;
}

// The block's origins replace those of whatever the crash had come upon.
static void places_take(struct report *crash, struct report *error, const struct finding *finding)
{
    struct origins origins = {0};
    struct origin access = access_origin(error, finding);
    bool is_culprit = crash->culprit && error->culprit && frame_same_place(crash->culprit, error->culprit);
    if (!error->clues->is_padding && (access.role == ROLE_STORED || !is_culprit))
        VECTOR_PUSH(crash->arena, &origins, access);
    FOR_EACH (origin, &error->origins)
        if (is_about_block(origin))
            VECTOR_PUSH(crash->arena, &origins, *origin);
    FOR_EACH (origin, &crash->origins)
        if (!is_about_block(origin))
            VECTOR_PUSH(crash->arena, &origins, *origin);
    crash->origins = origins;
}

void memory_error_tell(struct inquiry *inquiry)
{
    struct report *crash = inquiry->crash, *error = inquiry->memory_error;
    const struct finding *finding = error_finding(error);
    if (!finding || error == crash)
        return;
    bool has_own_places = report_origin(crash, ROLE_STORED) || report_origin(crash, ROLE_ALLOCATED) ||
                          (crash->kind != KIND_HEAP_CORRUPTION && report_origin(crash, ROLE_LAST_ALLOCATED));
    bool takes_places = inquiry->is_error_the_cause || !has_own_places;
    struct seen_memory_error seen = {SEEN_IN_RERUN,   (enum fact)vocabulary_find(&fact_vocabulary, finding->fact),
                                     finding->access, finding->size,
                                     finding->offset, .is_cause = inquiry->is_error_the_cause};
    if (takes_places)
        places_take(crash, error, finding);
    if (!seen.is_cause && error->culprit)
        seen.place = frame_place(crash->arena, error->culprit, crash->process.start_directory);
    if (seen.is_cause) { // what was said of the symptom may mislead now
        crash->details.count = 0;
        crash->hints = error->hints;
    }
    diagnose_further(crash, &(struct observations){.memory_error = seen});
    for (size_t i = 0; seen.is_cause && i < error->findings.count; i++) {
        const struct finding *more = &error->findings.items[i];
        if (!text_among(more->fact, "erased reallocated"))
            continue;
        VECTOR_PUSH(crash->arena, &crash->findings, *more);
        VECTOR_PUSH(crash->arena, &crash->details, more->text);
    }
}
