// Every frame's values, against gdb with its printers and against what the program stored.
// VALUES_PROGRAMS=N runs N programs for each compiler, starting from VALUES_SEED.
#include "tests/e2e/values/values_generator.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

SUITE(values_against_gdb);

#define UNKNOWN "?"

struct tally {
    int shown_by_gdb, shown_by_both, stored, shown_as_stored, wrong, false_in_gdb;
};

struct shown {
    struct strings leaves;
    bool is_cut;
};

static bool word_is_leaf(const char *word, const char *text, const char *at)
{
    bool is_count = at - text >= 3 && text_starts(at - 3, "of ");
    return text_among(word, "true false RED GREEN BLUE") ||
           (isdigit(word[*word == '-']) && !text_starts(word, "0x") && !is_count);
}

static struct shown shown_parse(const struct report_value *value)
{
    struct shown shown = {0};
    const char *text = value && value->text ? value->text : "<none>";
    for (const char *at = text; *at && !(shown.is_cut = text_starts(at, "..."));) {
        size_t length = strcspn(at, " ,{}[]");
        if (*at == '"' || *at == '<')
            length = strcspn(at + 1, "\">") + 2;
        const char *word = arena_strndup(test_arena(), at, length);
        if (*at == '"' || word_is_leaf(word, text, at) || text_starts(word, "<corrupt"))
            VECTOR_PUSH(test_arena(), &shown.leaves, word);
        else if (*at == '<')
            VECTOR_PUSH(test_arena(), &shown.leaves, UNKNOWN);
        at += length ? length : 1;
    }
    return shown;
}

static size_t known_count(const struct strings *leaves)
{
    size_t count = 0;
    FOR_EACH (leaf, leaves)
        count += !text_equal(*leaf, UNKNOWN);
    return count;
}

// A part that one of them does not show may stand for any number of leaves, so the comparison ends there.
static bool agrees_with_gdb(const struct shown *ours, const struct strings *theirs)
{
    for (size_t i = 0; i < ours->leaves.count && i < theirs->count; i++) {
        bool is_aligned = ours->leaves.count == theirs->count;
        if (text_equal(ours->leaves.items[i], UNKNOWN) || text_equal(theirs->items[i], UNKNOWN)) {
            if (!is_aligned)
                return true;
        } else if (!text_equal(ours->leaves.items[i], theirs->items[i])) {
            return false;
        }
    }
    return ours->leaves.count == theirs->count || ours->is_cut || !known_count(&ours->leaves) || !known_count(theirs);
}

// In any order, because sets and hash tables have their own.
static bool agrees_with_program(const struct shown *ours, const struct strings *stored)
{
    FOR_EACH (leaf, &ours->leaves)
        if (!text_equal(*leaf, UNKNOWN) && !strings_contain(stored, *leaf))
            return false;
    return ours->leaves.count == stored->count || ours->is_cut || known_count(&ours->leaves) < ours->leaves.count;
}

static const struct report_value *value_named(const struct report *report, const char *name)
{
    FOR_EACH (frame, report_frames(report))
        FOR_EACH (value, &frame->values)
            if (text_equal(value->name, name))
                return value;
    return NULL;
}

static bool gdb_leaves(const char *printed, const char *name, struct strings *leaves)
{
    const char *line = strstr(printed, format("LEAVES %s\t", name));
    line = line ? line : strstr(printed, format("LEAVES %s\n", name));
    if (!line)
        return false;
    *leaves = strings_split(test_arena(), arena_strndup(test_arena(), line, strcspn(line, "\n")), '\t');
    leaves->items++;
    leaves->count--;
    return true;
}

static void program_check(const char *compiler, int seed, bool asks_gdb, struct tally *tally)
{
    bool is_cxx = text_contains(compiler, "++"), is_optimised = text_contains(compiler, "-O2");
    struct values_program program = values_program_generate((uint64_t)seed, is_cxx);
    write_file(is_cxx ? "values.cpp" : "values.c", program.source);
    must("%s -g -w %s -o values", compiler, is_cxx ? "-std=c++17 values.cpp" : "values.c");
    const struct report *report = shimmed("./values").report;
    cr_assert_not_null(report);
    const char *printed = asks_gdb ? must("gdb -q -batch -nx -ex run -x $PROGRAMS/values/gdb_leaves.py ./values") : "";
    FOR_EACH (variable, &program.variables) {
        const char *name = format("v%td", variable - program.variables.items + 1);
        const struct report_value *value = value_named(report, name);
        struct shown ours = shown_parse(value);
        struct strings theirs = {0};
        bool is_shown = value && value->text && (known_count(&ours.leaves) || !variable->leaves.count);
        bool gdb_shows = gdb_leaves(printed, name, &theirs) && (known_count(&theirs) || !theirs.count);
        // gdb believes that a call changes no register, and then shows what the callee left there.
        bool gdb_errs = gdb_shows && !agrees_with_program(&(struct shown){theirs, false}, &variable->leaves) &&
                        !(is_shown && agrees_with_gdb(&ours, &theirs));
        tally->false_in_gdb += gdb_errs;
        gdb_shows &= !gdb_errs;
        bool is_wrong =
            (gdb_shows && !agrees_with_gdb(&ours, &theirs)) || !agrees_with_program(&ours, &variable->leaves);
        tally->shown_by_gdb += gdb_shows;
        tally->shown_by_both += gdb_shows && is_shown;
        tally->stored++;
        tally->shown_as_stored += is_shown;
        tally->wrong += is_wrong;
        if (is_wrong || (!is_shown && (gdb_shows || !is_optimised) && getenv("VALUES_MISSES")))
            fprintf(stderr, "%s: %s, seed %d: %s %s = %s; gdb has %s; stored %s\n", is_wrong ? "WRONG" : "missed",
                    compiler, seed, variable->declaration, name, value && value->text ? value->text : "nothing",
                    strings_join(test_arena(), &theirs, " "), strings_join(test_arena(), &variable->leaves, " "));
    }
}

static void compiler_check(const char *compiler, bool asks_gdb)
{
    int first = variable_number("VALUES_SEED", 1),
        count = variable_number("VALUES_PROGRAMS", text_contains(compiler, "++") ? 1 : 4);
    struct tally tally = {0};
    for (int seed = first; seed < first + count; seed++)
        program_check(compiler, seed, asks_gdb, &tally);
    if (getenv("VALUES_PROGRAMS"))
        fprintf(stderr,
                "%s: %d of %d variables shown; %d of the %d that gdb shows, besides its %d false ones; %d wrong\n",
                compiler, tally.shown_as_stored, tally.stored, tally.shown_by_both, tally.shown_by_gdb,
                tally.false_in_gdb, tally.wrong);
    cr_assert_eq(tally.wrong, 0);
    if (asks_gdb)
        assert_rate("of those that gdb shows", tally.shown_by_both, tally.shown_by_gdb, 99.8);
    else
        assert_rate("shown", tally.shown_as_stored, tally.stored, 99.2);
}

Test(values_against_gdb, gcc_c_unoptimised)
{
    compiler_check("gcc -O0", true);
}

Test(values_against_gdb, gcc_c_optimised)
{
    compiler_check("gcc -O2", true);
}

Test(values_against_gdb, gcc_c_dwarf_4)
{
    compiler_check("gcc -O2 -gdwarf-4", true);
}

Test(values_against_gdb, clang_c_unoptimised)
{
    compiler_check("clang -O0", true);
}

Test(values_against_gdb, clang_c_optimised)
{
    compiler_check("clang -O2", true);
}

Test(values_against_gdb, gcc_unoptimised)
{
    compiler_check("g++ -O0", true);
}

Test(values_against_gdb, gcc_optimised)
{
    compiler_check("g++ -O2", true);
}

Test(values_against_gdb, clang_unoptimised)
{
    compiler_check("clang++ -O0", true);
}

Test(values_against_gdb, clang_optimised)
{
    compiler_check("clang++ -O2", true);
}

Test(values_against_gdb, libcxx)
{
    compiler_check("clang++ -O0 $(libcxx-flags)", false);
}

Test(values_against_gdb, type_units)
{
    compiler_check("g++ -O0 -fdebug-types-section", false);
}

Test(values_against_gdb, split_dwarf)
{
    compiler_check("g++ -O0 -gsplit-dwarf", false);
}

Test(values_against_gdb, simple_template_names)
{
    machine_require("clang with -gsimple-template-names", "clang -gsimple-template-names -E -xc /dev/null");
    compiler_check("clang++ -O0 -gsimple-template-names -fdebug-types-section", false);
}
