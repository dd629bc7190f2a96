#include "core/base/text.h"
#include "core/commands/why/experiments.h"
#include "core/commands/why/verdict.h"
#include "core/observe/blame/assertion.h"
#include "core/trace/watchpoints.h"

#include <string.h>

// So many stores that only copied the value are followed to their source.
enum { COPIES_MAX = 2 };

struct repetition {
    const struct report *report;
    const struct watched_crash *watched;
};

static bool is_of_same_word(const struct report *again, const struct watched_word *word)
{
    if (!again->word)
        return !word->address && report_has_fact(again, FACT_DEAD_FRAME);
    return !word->address || word->is_source || again->word->address == word->address;
}

// The process of the watched run that has crashed in the same way. Without one, the crash has its note.
static struct repetition repetition_find(struct report *crash, const struct report_list *reports,
                                         const struct watched_run *run)
{
    FOR_EACH (entry, reports) {
        const struct report *report = *entry;
        bool is_same = text_equal(report->fingerprint, crash->fingerprint) && is_of_same_word(report, crash->word);
        FOR_EACH (watched, &run->crashes)
            if (is_same && watched->pid == report->process.pid)
                return (struct repetition){report, watched};
    }
    const char *difference = rerun_difference(crash, reports);
    verdict_refuse(crash, "%s", difference ? difference : "a later run crashed at another address");
    return (struct repetition){0};
}

static struct repetition run_watch(struct inquiry *inquiry, bool watches_loads)
{
    struct report *crash = inquiry->crash;
    struct watched_run *run = ARENA_NEW(crash->arena, struct watched_run);
    *run = (struct watched_run){crash->arena, inquiry->settings, crash, .watches_loads = watches_loads};
    const char *purpose = !crash->word->address    ? "to see where the value is read from"
                          : crash->word->is_source ? "to see where the value was copied from"
                          : watches_loads          ? "to see which store was read"
                                                   : "under a watchpoint";
    struct rerun rerun = {
        purpose, inquiry->has_history ? WIRE_PLACE_NOWHERE : 0, NULL, &history_client, run, .folder = &run->run_folder};
    struct rerun_result result = inquiry_rerun(inquiry, crash->arena, &rerun);
    if (result.ending == TRACE_FINISHED)
        return repetition_find(crash, &result.reports, run);
    verdict_refuse(crash, "%s", rerun_failure_reason(result.ending));
    return (struct repetition){0};
}

const char *watching_obstacle(const struct inquiry *inquiry)
{
    const struct watched_word *word = inquiry->crash->word;
    if (!word)
        return "this crash could not be traced to a word in memory";
    if (!watchpoint_fits(word->address, word->size))
        return "the word is not aligned, as a watchpoint needs it to be";
    if (inquiry->randomisation_error)
        return arena_printf(inquiry->crash->arena,
                            "address randomisation cannot be turned off here (%s); " RANDOMISATION_REMEDY,
                            strerror(inquiry->randomisation_error));
    enum trace_result probe = watchpoint_probe();
    return probe == TRACE_FINISHED ? NULL : rerun_failure_reason(probe);
}

// Takes a run, since the crash has not left the word's address.
static bool word_locate(struct inquiry *inquiry)
{
    struct report *crash = inquiry->crash;
    const struct report *again = run_watch(inquiry, false).report;
    if (!again)
        return false;
    if (report_has_fact(again, FACT_DEAD_FRAME)) {
        *crash = *again;
        return false;
    }
    uint64_t value = again->word->value;
    if (!again->word->address || (value != crash->word->value && !word_fails_assertion(crash->word, value))) {
        verdict_refuse(crash, "a later run did not show where the value was read from");
        return false;
    }
    // Only with its address could the word's block be found.
    crash->word = again->word;
    crash->clues = again->clues;
    FOR_EACH (origin, &again->origins)
        if ((origin->role == ROLE_ALLOCATED || origin->role == ROLE_LAST_ALLOCATED) &&
            !report_origin(crash, origin->role))
            VECTOR_PUSH(crash->arena, &crash->origins, *origin);
    return true;
}

bool locating_applies(const struct inquiry *inquiry)
{
    const struct watched_word *word = inquiry->crash->word;
    return !inquiry->is_answered && inquiry->is_repeated && word && !word->address && !watching_obstacle(inquiry);
}

void word_address_seek(struct inquiry *inquiry)
{
    inquiry->is_answered = !word_locate(inquiry);
}

bool watch_applies(const struct inquiry *inquiry)
{
    return !inquiry->is_answered;
}

static struct repetition store_seek(struct inquiry *inquiry)
{
    struct report *crash = inquiry->crash;
    struct repetition again = run_watch(inquiry, crash->word->is_source);
    bool needs_loads = again.report && (crash->word->is_source || verdict_needs_loads(crash, again.watched));
    if (needs_loads && !crash->word->is_source)
        again = run_watch(inquiry, true);
    if (!needs_loads || !again.report || again.watched->was_loaded)
        return again;
    verdict_refuse(crash, "the bad value was not read from the word that was watched");
    return (struct repetition){0};
}

void word_watch(struct inquiry *inquiry)
{
    struct report *crash = inquiry->crash;
    const char *obstacle = watching_obstacle(inquiry);
    inquiry->is_answered = true;
    if (obstacle || !inquiry->is_repeated) {
        if (!inquiry->memory_error)
            verdict_refuse(crash, "%s", obstacle ? obstacle : inquiry->loss);
        if (!obstacle && inquiry->input.is_terminal)
            report_note(crash, "What is typed at a terminal is not replayed. If the command reads any, pipe that in.");
        return;
    }
    if (!inquiry->has_history && crash->clues && crash->clues->has_read_heap)
        report_note(crash,
                    "The heap's history hid this crash, so a store may be to an earlier block at the same address.");
    for (int copies = 0; crash->word && copies <= COPIES_MAX; copies++) {
        struct repetition again = store_seek(inquiry);
        if (!again.report || !verdict_give(crash, again.report, again.watched, inquiry->settings->values))
            return;
        crash->word = again.watched->found.source;
    }
}
