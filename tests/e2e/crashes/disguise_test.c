// No finding may rest on a word of the source. Each case is run again with comments and blank lines added, and with its
// functions and variables named after words of our own messages. DISGUISE_SEED picks them; DISGUISE_SHARE=1 tries all.
#include "core/base/path.h"
#include "core/source/lexer.h"
#include "tests/e2e/crashes/case.h"

#include <criterion/parameterized.h>
#include <string.h>

SUITE(disguise);

enum { SHARE = 8, REMARKS_MAX = 12 };

static const char *const WORDS[] = {
    "corrupted",   "double_free",    "invalid_pointer", "stack_smashing",  "assertion_failed", "buffer_overflow",
    "allocator_",  "malloc_damaged", "was_freed",       "never_set",       "uncaught",         "munmap_chunk_",
    "is_NULL",     "deadlock",       "dangles",         "getenv_fopen",    "abort_was_called", "terminate_called",
    "MAP_FAILED_", "noexcept_",      "before_main",     "free_or_realloc", "Assertion",        "pure_virtual_call"};

static uint64_t seed_of(const struct case_job *job)
{
    return hash_text(HASH_START + (uint64_t)variable_number("DISGUISE_SEED", 1) + job->build, path_name(job->path));
}

static bool is_chosen(const struct case_job *job)
{
    const char *folder = path_name(path_folder(test_arena(), job->path));
    uint64_t seed = seed_of(job);
    return text_among(folder, "explain faults history trail mistakes truthful why") &&
           strchr(path_name(job->path), '.') &&
           random_below(&seed, (uint64_t)variable_number("DISGUISE_SHARE", SHARE)) == 0;
}

ParameterizedTestParameters(disguise, changes_no_finding_kind_or_origin)
{
    size_t count;
    struct case_job *jobs = case_jobs(is_chosen, &count);
    return cr_make_param_array(struct case_job, jobs, count);
}

static struct tokens file_tokens(const char *source)
{
    char *code = arena_strdup(test_arena(), source);
    comments_blank(code, strchr(code, '\0'));
    struct strings lines = strings_split(test_arena(), code, '\n');
    struct tokens tokens = {0};
    FOR_EACH (line, &lines)
        line_tokens_add(test_arena(), *line, (int)(line - lines.items) + 1, &tokens);
    return tokens;
}

// Not one that a header or a literal may know too.
static bool may_rename(const struct tokens *tokens, const char *name, bool is_function)
{
    for (size_t i = 0; i < tokens->count; i++) {
        bool is_elsewhere = token_is(tokens, i - 1, ". -> :: <") || (!is_function && token_is(tokens, i + 1, "("));
        if (token_is(tokens, i, name) ? is_elsewhere
                                      : *tokens->items[i].text == '"' && text_word(tokens->items[i].text, name))
            return false;
    }
    return tokens_have(tokens, name) && !text_among(name, "main this sink zero nothing");
}

static void names_gather(struct frames *frames, const struct tokens *tokens, struct strings *names)
{
    FOR_EACH (frame, frames) {
        if (frame->user && frame->function && may_rename(tokens, frame->function, true))
            strings_add_once(test_arena(), names, frame->function);
        FOR_EACH (value, &frame->values)
            if (may_rename(tokens, value->name, false))
                strings_add_once(test_arena(), names, value->name);
    }
}

static const char *renamed(const char *line, const char *name, const char *word)
{
    const char *at = text_word(line, name);
    return at ? format("%.*s%s%s", (int)(at - line), line, word, renamed(at + strlen(name), name, word)) : line;
}

// It looks like code that uses any of the file's names.
static const char *remark(uint64_t *seed, const struct tokens *tokens, const struct strings *names, size_t first_word)
{
    const char *other = tokens->items[random_below(seed, tokens->count)].text;
    const char *name = WORDS[(first_word + random_below(seed, names->count + 1)) % COUNT_OF(WORDS)];
    return format("%s = NULL; free(%s); return NULL; } double free or corruption", name,
                  is_identifier_byte(*other) ? other : "it");
}

struct disguise {
    const char *source;
    int *old_lines; // by the new line
};

static struct disguise disguise_make(uint64_t seed, const char *source, struct report *report)
{
    struct tokens tokens = file_tokens(source);
    struct strings names = {0}, lines = strings_split(test_arena(), source, '\n'), out = {0};
    names_gather(&report_thread(report)->frames, &tokens, &names);
    FOR_EACH (origin, &report->origins)
        names_gather(&origin->frames, &tokens, &names);
    names.count = names.count < COUNT_OF(WORDS) ? names.count : COUNT_OF(WORDS);
    size_t first_word = random_below(&seed, COUNT_OF(WORDS));
    int *old_lines = arena_alloc(test_arena(), (lines.count * (REMARKS_MAX + 3) + 1) * sizeof(int));
    FOR_EACH (line, &lines) {
        const char *text = *line;
        for (size_t i = 0; i < names.count && !text_starts(text, "#include"); i++)
            text = renamed(text, names.items[i], WORDS[(first_word + i) % COUNT_OF(WORDS)]);
        bool is_continued = text_ends(text, "\\");
        VECTOR_PUSH(test_arena(), &out,
                    is_continued ? text : format("%s // %s", text, remark(&seed, &tokens, &names, first_word)));
        old_lines[out.count] = (int)(line - lines.items) + 1;
        if (is_continued || random_below(&seed, 2))
            continue;
        VECTOR_PUSH(test_arena(), &out, "/*");
        for (uint64_t left = random_below(&seed, REMARKS_MAX); left; left--)
            VECTOR_PUSH(test_arena(), &out, remark(&seed, &tokens, &names, first_word));
        VECTOR_PUSH(test_arena(), &out, "*/");
        VECTOR_PUSH(test_arena(), &out, "");
    }
    return (struct disguise){strings_join(test_arena(), &out, "\n"), old_lines};
}

static int old_line(const struct frame *frame, const char *file, const int *old_lines)
{
    bool has_moved = old_lines && frame && frame->file && text_equal(path_name(frame->file), file);
    return has_moved ? old_lines[frame->line] : frame ? frame->line : 0;
}

static const char *conclusions(const struct report *report, const char *file, const int *old_lines)
{
    struct buffer text = buffer_in(test_arena());
    buffer_printf(&text, "%s at %d, %s\n", report_kind_word(report), old_line(report->culprit, file, old_lines),
                  report->expression ? "named" : "unnamed");
    FOR_EACH (finding, &report->findings)
        buffer_printf(&text, "%s\n", finding->fact);
    FOR_EACH (origin, &report->origins)
        buffer_printf(&text, "%s at %d\n", role_vocabulary.words[origin->role],
                      old_line(origin->culprit, file, old_lines));
    FOR_EACH (step, &report->trail)
        buffer_printf(&text, "%s, from %d\n", how_vocabulary.words[step->how],
                      old_line(step->returned_at, file, old_lines));
    buffer_add(&text, strings_join(test_arena(), &report->hints, "\n"));
    return text.text;
}

ParameterizedTest(const struct case_job *job, disguise, changes_no_finding_kind_or_origin)
{
    struct crash_case crash = case_open(job);
    const char *file = path_name(job->path);
    case_build(&crash);
    struct shimmed_run plain = case_run(&crash, NULL);
    cr_assert_not_null(plain.report, "%s", crash.name);
    struct disguise disguise = disguise_make(seed_of(job), crash.header, plain.report);
    write_file(file, disguise.source);
    case_build(&crash);
    struct shimmed_run disguised = case_run(&crash, NULL);
    cr_assert_not_null(disguised.report, "%s", crash.name);
    const char *before = conclusions(plain.report, file, NULL),
               *after = conclusions(disguised.report, file, disguise.old_lines);
    cr_assert_str_eq(after, before, "%s\n%s\nbecame\n%s\n%s", crash.name, before, after, disguised.outcome.err);
}
