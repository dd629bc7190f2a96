// Programs in which two threads touch one word, with or without something that orders them.
// RACE_PROGRAMS=N runs N programs for each compiler, starting from RACE_SEED, and prints the rates.
#include "tests/support/harness.h"

#include <stdio.h>
#include <stdlib.h>

SUITE(races_generated);

// `$` stands for the word. Each program aborts in the end, so that the word is always looked at.
static const struct place {
    const char *declaration, *word;
} places[] = {
    {"TYPE count;", "count"},
    {"struct { long before; TYPE count; } totals;", "totals.count"},
    {"struct job { long id; TYPE count; } *job;", "job->count"},
    {"TYPE counts[4];", "counts[2]"},
};

static const struct order {
    const char *type, *write, *read;
    bool is_race;
} orders[] = {
    {"volatile long", "$ = i + 1;", "seen += $;", true},
    {"volatile long", "$ += 2;", "$ += 3;", true},
    {"volatile long", "lock(&first); $ += 2; unlock(&first);", "seen += $;", true},
    {"volatile long", "lock(&first); $ += 2; unlock(&first);", "lock(&second); $ += 3; unlock(&second);", true},
    {"volatile long", "lock(&first); $ += 2; unlock(&first);", "lock(&first); seen += $; unlock(&first);", false},
    {"volatile long", "spin(); $ += 2; unspin();", "spin(); $ += 3; unspin();", false},
    {"long", "__atomic_store_n(&$, i + 1, __ATOMIC_RELEASE);", "seen += __atomic_load_n(&$, __ATOMIC_ACQUIRE);", false},
    {"long", "put($, i + 1);", "seen += get($);", false},
    {"ATOMIC", "$ += 2;", "seen += $;", false},
    {"ATOMIC", "$ = i + 1;", "seen += $;", false},
};

static const char PROGRAM[] =
    "#include <assert.h>\n#include <pthread.h>\n#include <sched.h>\n#include <stdlib.h>\n"
    "#ifdef __cplusplus\n#include <atomic>\n#define ATOMIC std::atomic<long>\n#else\n#define ATOMIC _Atomic "
    "long\n#endif\n"
    "#define put(word, value) __atomic_store_n(&word, value, __ATOMIC_RELAXED)\n"
    "#define get(word) __atomic_load_n(&word, __ATOMIC_RELAXED)\n"
    "#define lock pthread_mutex_lock\n#define unlock pthread_mutex_unlock\n"
    "pthread_mutex_t first = PTHREAD_MUTEX_INITIALIZER, second = PTHREAD_MUTEX_INITIALIZER;\n"
    "static char taken;\n"
    "static void spin(void) { while (__atomic_test_and_set(&taken, __ATOMIC_ACQUIRE)) sched_yield(); }\n"
    "static void unspin(void) { __atomic_clear(&taken, __ATOMIC_RELEASE); }\n"
    "%s\n"
    "static void *produce(void *unused) {\n  for (long i = 0; i < %d; i++) {\n    %s // one\n  }\n  return unused;\n}\n"
    "static void *consume(void *unused) {\n  long seen = 0;\n  for (long i = 0; i < %d; i++) {\n    %s // other\n  }\n"
    "  return (void *)seen;\n}\n"
    "int main(void) {\n  pthread_t threads[2];\n  %s\n"
    "  pthread_create(&threads[0], NULL, produce, NULL);\n  pthread_create(&threads[1], NULL, consume, NULL);\n"
    "  pthread_join(threads[0], NULL);\n  pthread_join(threads[1], NULL);\n"
    "  assert(%s == 0);\n}\n";

struct tally {
    int races, found, ordered;
};

static const char *about(const char *code, const struct place *place)
{
    return text_replace(test_arena(), code, "$", place->word);
}

static void program_check(const char *compiler, uint64_t seed, struct tally *tally)
{
    const struct order *order = &orders[seed % COUNT_OF(orders)];
    const struct place *place = &places[random_below(&seed, COUNT_OF(places))];
    const char *file = random_below(&seed, 2) ? "app.cpp" : "app.c", *level = random_below(&seed, 2) ? "-O0" : "-O2";
    int rounds = 1 << random_below(&seed, 6);
    write_file(file, format(PROGRAM, text_replace(test_arena(), place->declaration, "TYPE", order->type), rounds,
                            about(order->write, place), rounds, about(order->read, place),
                            text_starts(place->word, "job") ? "job = (struct job *)calloc(1, sizeof *job);" : "",
                            place->word));
    must("%s -g -w %s -pthread %s -o app -lstdc++ && rm -rf reports", compiler, level, file);
    const char *text = sh("faultline why --tries 10 --schedule 1 --report-dir reports ./app").err;
    struct reports reports = reports_in("reports");
    cr_assert_eq(reports.count, 1, "%s", text);
    int lines = 0, wanted = line_of(file, "// one") * line_of(file, "// other");
    FOR_EACH (origin, &reports.items[0]->origins)
        if (origin->role == ROLE_RACED)
            lines = (lines ? lines : 1) * (origin->culprit ? origin->culprit->line : 1);
    cr_assert(!lines || (order->is_race && lines == wanted), "%s %s\n%s\n%s", compiler, level, read_file(file), text);
    tally->races += order->is_race;
    tally->ordered += !order->is_race;
    tally->found += lines != 0;
}

static void programs_check(const char *compiler)
{
    struct tally tally = {0};
    int first = variable_number("RACE_SEED", 0);
    for (int seed = first; seed < first + variable_number("RACE_PROGRAMS", COUNT_OF(orders)); seed++)
        program_check(compiler, (uint64_t)seed, &tally);
    if (getenv("RACE_PROGRAMS"))
        fprintf(stderr, "%s: %d of %d races; none in %d others\n", compiler, tally.found, tally.races, tally.ordered);
    assert_rate("races", tally.found, tally.races, 90);
}

Test(races_generated, gcc)
{
    watchpoints_require();
    programs_check("gcc");
}

Test(races_generated, clang)
{
    watchpoints_require();
    programs_check("clang");
}
