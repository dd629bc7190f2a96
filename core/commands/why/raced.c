// Did two threads touch a word at once?
#include "core/base/text.h"
#include "core/commands/why/experiments.h"
#include "core/commands/why/holding.h"
#include "core/commands/why/verdict.h"
#include "core/diagnose/diagnose.h"
#include "core/trace/watchpoints.h"

#include <stdio.h>
#include <string.h>

enum { ROUNDS_MAX = 4, WORDS_MAX = 16 };

// A crash that comes somewhere else each time names other words each time.
static void words_merge(struct report *crash, const struct report *other)
{
    FOR_EACH (word, &other->contested) {
        bool is_new =
            crash->contested.count < WORDS_MAX && text_equal(other->process.executable, crash->process.executable);
        FOR_EACH (known, &crash->contested)
            is_new &= known->address != word->address;
        if (is_new)
            VECTOR_PUSH(crash->arena, &crash->contested,
                        {word->address, word->size, arena_strdup(crash->arena, word->name), word->is_tied});
    }
}

static const char *racing_obstacle(const struct inquiry *inquiry)
{
    if (inquiry->randomisation_error)
        return "address randomisation cannot be turned off here; " RANDOMISATION_REMEDY;
    enum trace_result probe = watchpoint_probe();
    return probe == TRACE_FINISHED ? NULL : rerun_failure_reason(probe);
}

static bool word_try(struct inquiry *inquiry, size_t index, uint64_t round)
{
    SCOPED_ARENA(arena);
    struct report *crash = inquiry->crash;
    struct holding_run run = {inquiry->schedule + round, inquiry->settings, .crash = crash};
    if (index < crash->contested.count) // else the run may still crash, and name one
        run.word = crash->contested.items[index];
    struct rerun rerun = {.client = &holding_client, .context = &run, .schedule = &run.schedule};
    struct rerun_result result = inquiry_run_once(inquiry, arena, &rerun);
    FOR_EACH (report, &result.reports)
        words_merge(crash, *report);
    // One that goes only by its type, as an element does, stands in until a variable has been caught.
    bool is_named = run.race[1] && !text_starts(run.race[0]->name, "a ");
    if (is_named || (run.race[1] && !inquiry->race[1])) {
        memcpy(inquiry->race, run.race, sizeof run.race);
        inquiry->is_race_tied = run.word.is_tied;
    }
    return is_named;
}

void race_seek(struct inquiry *inquiry)
{
    struct report *crash = inquiry->crash;
    const char *obstacle = racing_obstacle(inquiry);
    if (obstacle) {
        inquiry->race_obstacle = obstacle;
        return;
    }
    fputs("faultline why: running the command again to see whether two threads touch one word, without its output\n",
          stderr);
    for (uint64_t round = 0; round < ROUNDS_MAX; round++)
        for (size_t index = 0; !index || index < crash->contested.count; index++)
            if (word_try(inquiry, index, round) || inquiry->is_interrupted || inquiry->tries_left <= 0)
                return;
}

void race_tell(struct inquiry *inquiry)
{
    struct report *crash = inquiry->crash;
    if (inquiry->race_obstacle)
        report_note(crash, "No race was sought: %s.", inquiry->race_obstacle);
    if (!inquiry->race[1])
        return;
    for (size_t i = 0; i < COUNT_OF(inquiry->race); i++)
        VECTOR_PUSH(crash->arena, &crash->origins, *inquiry->race[i]);
    diagnose_further(crash,
                     &(struct observations){.race = {SEEN_IN_RERUN, inquiry->race[0]->name, inquiry->is_race_tied}});
    // The race has told more than the store would have.
    size_t kept = 0;
    FOR_EACH (note, &crash->notes)
        if (!inquiry->is_race_tied || !text_starts(note->text, STORE_REFUSAL))
            crash->notes.items[kept++] = *note;
    crash->notes.count = kept;
}
