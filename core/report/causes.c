#include "core/report/causes.h"

#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { TESTS_MAX = 100, SUMMARY_MAX = 200, EXITS_MAX = 256, PRODUCERS_MAX = 100 };

struct cause *causes_find(struct causes *causes, const char *fingerprint)
{
    return *table_text_slot(causes->arena, &causes->by_fingerprint, fingerprint);
}

static void test_add(struct arena *arena, struct cause *cause, const struct report *report, int64_t time_ns)
{
    const char *label = report_test_label(report);
    FOR_EACH (test, &cause->tests) {
        if (strcmp(test->label, label) == 0) {
            test->time_ns = time_ns < test->time_ns ? time_ns : test->time_ns;
            return;
        }
    }
    cause->has_more_tests = cause->tests.count == TESTS_MAX;
    if (!cause->has_more_tests)
        VECTOR_PUSH(arena, &cause->tests, {arena_strdup(arena, label), time_ns, !report->test});
}

static void producer_count(struct arena *arena, struct cause *cause, const struct report *report)
{
    const struct origin *produced = report_origin(report, ROLE_PRODUCED);
    const struct frame *place = produced ? produced->culprit : NULL;
    if (!place || !place->file)
        return;
    // Reports of one cause may come from several checkouts.
    FOR_EACH (known, &cause->producers) {
        if (known->line == place->line && text_equal(known->function, place->function) &&
            text_equal(path_name(known->file), path_name(place->file))) {
            known->count++;
            return;
        }
    }
    if (cause->producers.count < PRODUCERS_MAX)
        VECTOR_PUSH(arena, &cause->producers,
                    {arena_strdup(arena, place->file), arena_strdup(arena, place->function), place->line, 1});
}

void causes_add(struct causes *causes, struct report *report, int64_t time_ns)
{
    void **slot = table_text_slot(causes->arena, &causes->by_fingerprint, report->fingerprint);
    if (!*slot)
        *slot = *VECTOR_PUSH(causes->arena, &causes->list,
                             arena_copy(causes->arena, &(struct cause){.example = report}, sizeof(struct cause)));
    struct cause *cause = *slot;
    cause->count++;
    test_add(causes->arena, cause, report, time_ns);
    producer_count(causes->arena, cause, report);
    sightings_add(causes->arena, &cause->sightings, sighting_of(report));
    bool is_exit = report->kind == KIND_ERROR && !report->message && report->title;
    if (is_exit && cause->exits.count < EXITS_MAX && !strings_contain(&cause->exits, report->title))
        VECTOR_PUSH(causes->arena, &cause->exits, arena_strdup(causes->arena, report->title));
    const char *type = report->exception_type;
    if (type && cause->exception_types.count < EXITS_MAX && !strings_contain(&cause->exception_types, type))
        VECTOR_PUSH(causes->arena, &cause->exception_types, arena_strdup(causes->arena, type));
}

void causes_drop(struct causes *causes, const struct cause *cause)
{
    size_t kept = 0;
    *table_text_slot(causes->arena, &causes->by_fingerprint, cause->example->fingerprint) = NULL;
    FOR_EACH (other, &causes->list)
        if (*other != cause)
            causes->list.items[kept++] = *other;
    causes->list.count = kept;
}

void causes_drop_kind(struct causes *causes, enum kind kind)
{
    for (size_t i = causes->list.count; i-- > 0;)
        if (causes->list.items[i]->example->kind == kind)
            causes_drop(causes, causes->list.items[i]);
}

// A time limit also ends the sleeps, pipes and workers that only wait for the one that is stuck.
static int bystander_rank(const struct report *report)
{
    if (report->kind != KIND_HANG)
        return 0;
    return report->culprit && report->culprit->file && report->source ? 0 : 1;
}

static int cause_compare(const void *left_item, const void *right_item)
{
    const struct cause *left = *(struct cause *const *)left_item, *right = *(struct cause *const *)right_item;
    const struct frame *a = left->example->culprit, *b = right->example->culprit;
    int order = COMPARE(left->known, right->known);
    if (!order)
        order = COMPARE(bystander_rank(left->example), bystander_rank(right->example));
    if (!order)
        order = COMPARE(right->count, left->count);
    if (!order)
        order = strcmp(a && a->file ? a->file : "", b && b->file ? b->file : "");
    if (!order)
        order = COMPARE(a ? a->line : 0, b ? b->line : 0);
    return order ? order : strcmp(left->example->fingerprint, right->example->fingerprint);
}

static int test_compare(const void *left_item, const void *right_item)
{
    const struct failed_test *left = left_item, *right = right_item;
    return left->time_ns != right->time_ns ? COMPARE(left->time_ns, right->time_ns) : strcmp(left->label, right->label);
}

static int producer_compare(const void *left_item, const void *right_item)
{
    const struct producer_count *left = left_item, *right = right_item;
    int order = left->count != right->count ? COMPARE(right->count, left->count) : strcmp(left->file, right->file);
    return order ? order : COMPARE(left->line, right->line);
}

// Where one program was run several times with one word each, that word is the test's name.
static void shared_program_drop(struct causes *causes)
{
    const char *first = NULL;
    bool varies = false;
    FOR_EACH (cause, &causes->list) {
        FOR_EACH (test, &(*cause)->tests) {
            if (!test->is_command)
                continue;
            const char *space = strchr(test->label, ' ');
            first = first ? first : test->label;
            if (!space || strchr(space + 1, ' ') || !is_identifier_byte(space[1]) ||
                strncmp(first, test->label, (size_t)(space - test->label) + 1) != 0)
                return;
            varies |= strcmp(first, test->label) != 0;
        }
    }
    FOR_EACH (cause, &causes->list)
        FOR_EACH (test, &(*cause)->tests)
            if (varies && test->is_command)
                test->label += strcspn(test->label, " ") + 1;
}

void causes_sort(struct causes *causes)
{
    VECTOR_SORT(&causes->list, cause_compare);
}

void causes_finish(struct causes *causes)
{
    causes_sort(causes);
    FOR_EACH (cause, &causes->list) {
        VECTOR_SORT(&(*cause)->tests, test_compare);
        VECTOR_SORT(&(*cause)->exits, strings_compare_as_versions);
        VECTOR_SORT(&(*cause)->exception_types, strings_compare);
        VECTOR_SORT(&(*cause)->producers, producer_compare);
        sightings_sort(&(*cause)->sightings);
        (*cause)->sightings_text =
            causes->shows_sightings ? sightings_describe(causes->arena, &(*cause)->sightings) : NULL;
    }
    shared_program_drop(causes);
}

size_t causes_count_new(const struct causes *causes)
{
    size_t count = 0;
    FOR_EACH (cause, &causes->list)
        count += !(*cause)->known;
    return count;
}

const char *causes_relative(const struct causes *causes, const struct report *report, const char *file)
{
    if (*path_relative(causes->root, file) != '/')
        return path_relative(causes->root, file);
    // It was built in another checkout: take the longest ending that exists in this one.
    for (const char *tail = file; causes->root && (tail = strchr(tail, '/')); tail++)
        if (file_exists(path_join(causes->arena, causes->root, tail + 1)) && !text_equal(causes->root, "/"))
            return tail + 1;
    return path_relative(report->process.start_directory, file);
}

const char *cause_file(const struct causes *causes, const struct cause *cause)
{
    const struct frame *culprit = cause->example->culprit;
    return culprit && culprit->file ? causes_relative(causes, cause->example, culprit->file) : NULL;
}

static const char *short_place(struct arena *arena, const char *file, int line)
{
    return frame_place(arena, &(struct frame){.file = *file == '/' ? path_name(file) : file, .line = line}, NULL);
}

const char *cause_place(const struct causes *causes, const struct cause *cause)
{
    const struct frame *culprit = cause->example->culprit;
    const char *file = cause_file(causes, cause);
    if (file)
        return short_place(causes->arena, file, culprit->line);
    if (culprit && culprit->function)
        return culprit->function;
    return culprit ? frame_place(causes->arena, culprit, NULL) : report_program_name(cause->example);
}

const char *cause_whole_summary(const struct cause *cause)
{
    if (cause->exception_types.count > 1)
        return strings_join(cause->example->arena, &cause->exception_types, " or ");
    return cause->exits.count > 1 ? strings_join(cause->example->arena, &cause->exits, " or ")
                                  : cause->example->summary;
}

const char *cause_summary(const struct cause *cause)
{
    const char *summary = cause_whole_summary(cause);
    return text_shorten(cause->example->arena, summary && *summary ? summary : report_kind_word(cause->example),
                        SUMMARY_MAX);
}

const char *cause_test_list(struct arena *arena, const struct cause *cause, size_t limit)
{
    struct strings labels = {0};
    for (size_t i = 0; i < cause->tests.count && i < limit; i++)
        VECTOR_PUSH(arena, &labels, cause->tests.items[i].label);
    const char *list = strings_join(arena, &labels, ", ");
    if (cause->has_more_tests)
        return arena_printf(arena, "%s and many more", list);
    return labels.count < cause->tests.count
               ? arena_printf(arena, "%s and %zu more", list, cause->tests.count - labels.count)
               : list;
}

const char *cause_producer_line(const struct causes *causes, const struct cause *cause,
                                const struct producer_count *producer)
{
    const char *file = causes_relative(causes, cause->example, producer->file);
    return arena_printf(causes->arena, "%" PRId64 "x from %s%s%s", producer->count,
                        short_place(causes->arena, file, producer->line), producer->function ? ", in " : "",
                        producer->function ? producer->function : "");
}

enum sort_of_event { CRASH, FINDING, KILL, HANG, ERROR, SORT_COUNT };

static enum sort_of_event sort_of(enum kind kind)
{
    switch (kind) {
    case KIND_SANITIZER:
        return FINDING;
    case KIND_KILLED:
        return KILL;
    case KIND_HANG:
    case KIND_DEADLOCK:
        return HANG;
    case KIND_ERROR:
        return ERROR;
    default:
        return CRASH;
    }
}

const char *causes_tally(const struct causes *causes)
{
    static const char *const nouns[SORT_COUNT] = {"crash", "sanitizer finding", "kill", "hang", "error"};
    struct arena *arena = causes->arena;
    uint64_t counts[SORT_COUNT] = {0};
    FOR_EACH (cause, &causes->list)
        counts[sort_of((*cause)->example->kind)] += (uint64_t)(*cause)->count;
    struct strings parts = {0};
    for (size_t sort = 0; sort < SORT_COUNT; sort++)
        if (counts[sort] || (sort == CRASH && !causes->list.count))
            VECTOR_PUSH(arena, &parts, text_count(arena, counts[sort], nouns[sort]));
    VECTOR_PUSH(arena, &parts, text_count(arena, causes->list.count, "cause"));
    size_t known = causes->list.count - causes_count_new(causes);
    return arena_printf(arena, "%s%s", strings_join(arena, &parts, ", "),
                        known ? arena_printf(arena, " (%zu known)", known) : "");
}

bool causes_are_one_crash(const struct causes *causes)
{
    const struct cause *first = causes->list.count == 1 ? causes->list.items[0] : NULL;
    return first && first->count == 1 && !first->known && sort_of(first->example->kind) < HANG;
}

const char *causes_coverage(const struct causes *causes)
{
    const struct coverage *coverage = &causes->coverage;
    struct arena *arena = causes->arena;
    struct strings parts = {0};
    if (coverage->guarded < coverage->allocated)
        VECTOR_PUSH(arena, &parts,
                    arena_printf(arena, "guarded %" PRIu64 "%% of the heap: %s of %s",
                                 coverage->guarded * 100 / coverage->allocated,
                                 text_count(arena, coverage->guarded, "block"),
                                 text_count(arena, coverage->allocated, "block")));
    if (coverage->unguarded_processes)
        VECTOR_PUSH(arena, &parts,
                    arena_printf(arena, "could not guard %s with its own malloc or a limit on its memory",
                                 text_count(arena, coverage->unguarded_processes, "program")));
    return parts.count ? strings_join(arena, &parts, "; ") : NULL;
}

const char *unreported_exceptions_text(struct arena *arena, uint64_t count)
{
    return arena_printf(arena, "counted %s past the limit on errors", text_count(arena, count, "more exception"));
}

const char *causes_counted(const struct causes *causes)
{
    struct arena *arena = causes->arena;
    struct strings parts = {0};
    if (causes->assertions)
        VECTOR_PUSH(arena, &parts,
                    arena_printf(arena, "left %s to the test runner",
                                 text_count(arena, causes->assertions, "failed assertion")));
    if (causes->unreported_exceptions)
        VECTOR_PUSH(arena, &parts, unreported_exceptions_text(arena, causes->unreported_exceptions));
    return parts.count ? strings_join(arena, &parts, ", and ") : NULL;
}
