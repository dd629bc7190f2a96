#include "core/commands/why/race_access.h"

#include "core/attribute/attribute.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/debuginfo/names.h"
#include "core/inspect/inspection.h"
#include "core/inspect/isolated.h"
#include "core/report/json.h"
#include "core/source/excerpt.h"
#include "core/source/file.h"
#include "core/stack/code.h"
#include "core/stack/report_frames.h"
#include "core/target/moment.h"
#include "preload/wire/delays.h"

#include <inttypes.h>
#include <string.h>

struct job {
    const struct report *crash;
    const struct settings *settings;
    const struct contested_word *word;
    struct target *target;
    bool is_store;
};

static bool mentions_atomics(const char *text)
{
    return text && (strcasestr(text, "atomic") || strstr(text, "__sync_") || strstr(text, "_ONCE"));
}

// "count" of "job->count" and of "counts[2]".
static const char *last_identifier(struct arena *arena, const char *name)
{
    size_t end = strcspn(name, "["), start = end;
    while (start && is_identifier_byte(name[start - 1]))
        start--;
    return arena_strndup(arena, name + start, end - start);
}

// What looks like a call may be a macro for one. So beside that, the variable must be named outside its arguments.
static bool statement_may_be_atomic(struct report *report, const struct frame *frame, const char *name)
{
    struct tokens tokens = source_statement(frame->file ? source_of(report, frame) : NULL, frame->line);
    const char *own = name ? last_identifier(report->arena, name) : NULL;
    bool has_call = false, is_named_outside = false;
    int depth = 0;
    FOR_EACH (token, &tokens) {
        if (mentions_atomics(token->text))
            return true;
        bool opens_call = text_equal(token->text, "(") && token > tokens.items && is_identifier_byte(*token[-1].text) &&
                          !text_among(token[-1].text, "if while for switch return sizeof assert");
        has_call |= opens_call;
        depth += opens_call || (depth && text_equal(token->text, "("));
        depth -= depth && text_equal(token->text, ")");
        is_named_outside |= !depth && text_equal(token->text, own);
    }
    return !tokens.count || (has_call && !is_named_outside);
}

// The instruction that the thread has just run, or NULL.
static const struct instruction *access_find(struct examination *examination)
{
    uint64_t counter = examination->stack.frames.items->registers.values[REGISTER_PC];
    struct instructions code = code_function_at(examination->arena, examination->stepper, counter - 1);
    return instructions_at(&code, counter - 1);
}

// A narrower access may be to a neighbour in the same word.
static bool covers_word(const struct instruction *last, const struct contested_word *word)
{
    for (const struct instruction *part = instruction_first_part(last); part <= last; part++)
        for (size_t i = 0; i < OPERANDS_MAX; i++)
            if (part->operands[i].type == OPERAND_MEMORY && part->operands[i].size >= (unsigned)word->size)
                return true;
    return false;
}

// An atomic load or store may be the same instruction as a plain one. So whatever hints at one withholds the claim.
static bool may_be_atomic(struct report *report, const struct instruction *last, const struct frames *frames,
                          const char *name)
{
    const struct frame *innermost = frames->items;
    for (const struct instruction *part = instruction_first_part(last); part <= last; part++)
        if (part->is_synchronising || part->is_atomic_update || part->is_exclusive)
            return true;
    // libc's own locks and counters are as it needs them.
    if (path_is_libc(innermost->module))
        return !text_contains(innermost->function, "mem") && !text_contains(innermost->function, "str");
    FOR_EACH (frame, frames)
        if (frame->depth == 0 && (mentions_atomics(frame->function) || mentions_atomics(path_name(frame->file ?: ""))))
            return true;
    if (text_starts(innermost->function, "std::") || last->operation == OPERATION_ADD ||
        last->operation == OPERATION_SUBTRACT)
        return false;
    return statement_may_be_atomic(report, innermost, name);
}

static const char *variable_name(struct examination *examination, uint64_t address)
{
    const char *symbol = space_variable_at(examination->space, address).name;
    // gcc numbers the static variables of functions.
    return symbol
               ? name_from_symbol(examination->arena, arena_strndup(examination->arena, symbol, strcspn(symbol, ".@")))
               : NULL;
}

static const char *locks_text(struct examination *examination)
{
    struct arena *arena = examination->arena;
    struct target *target = examination->target;
    uint64_t offset = space_export(examination->space, DELAYS_LIBRARY, HELD_LOCKS_SYMBOL);
    struct wire_held_locks held;
    if (!offset ||
        !target_read(target, target->threads.items->thread_pointer + target_word(target, offset), &held, sizeof held))
        return NULL;
    struct strings names = {0};
    for (uint64_t i = 0; i < held.count && i < WIRE_HELD_LOCKS_MAX && held.locks[i]; i++) {
        const char *name = variable_name(examination, held.locks[i]);
        bool is_whole = name && space_variable_at(examination->space, held.locks[i]).start == held.locks[i];
        strings_add_once(arena, &names, is_whole ? name : arena_printf(arena, "the lock at 0x%" PRIx64, held.locks[i]));
    }
    if (held.count > WIRE_HELD_LOCKS_MAX)
        VECTOR_PUSH(arena, &names, "more");
    return held.count ? strings_join(arena, &names, " and ") : "no mutex";
}

// The answer is the crash's report, with this access as its only origin, or with none.
static struct report *access_inspect(void *argument, struct error *error)
{
    (void)error;
    const struct job *job = argument;
    moment_target_read_present(job->target);
    struct inspection inspection = inspection_open(job->target, job->settings);
    struct report *scratch = report_create(job->target->arena), *answer = report_copy(scratch->arena, job->crash);
    struct examination examination = examination_start(&inspection, scratch);
    examination.stack =
        stack_unwind(examination.arena, examination.stepper, &job->target->threads.items->registers, true);
    examination.stack.frames.items->is_exact = false; // the trap comes after the access
    // Symbols are sought only in the modules whose frames have been read.
    struct frames frames = report_thread(scratch)->frames = frames_from_stack(&examination, &examination.stack.frames);
    const char *global = variable_name(&examination, job->word->address);
    struct origin *origin =
        VECTOR_PUSH(examination.arena, &scratch->origins,
                    {ROLE_RACED, .name = global ? global : job->word->name, .frames = frames,
                     .access = job->is_store ? "write" : "read", .locks = locks_text(&examination)});
    scratch->process = answer->process;
    analyze_frames(scratch, job->settings);
    origin->source = origin->culprit ? excerpt_read(answer, origin->culprit, 0) : NULL;
    const struct instruction *access = access_find(&examination);
    bool is_proof = access && frames.count && covers_word(access, job->word) &&
                    !may_be_atomic(scratch, access, &origin->frames, job->word->name ? job->word->name : global);
    answer->origins = is_proof ? scratch->origins : (struct origins){0};
    return answer;
}

struct origin *racing_access_describe(const struct report *crash, const struct settings *settings, int memory,
                                      const struct contested_word *word, struct racing_access access)
{
    SCOPED_ARENA(arena);
    struct moment *moment = ARENA_NEW(arena, struct moment);
    if (!moment_take(access.tid, memory, moment))
        return NULL;
    struct job job = {crash, settings, word, moment_target(arena, access.tid, memory, moment), access.is_store};
    const struct report *answer = isolated_report(crash->arena, access_inspect, &job, settings);
    return answer && answer->origins.count ? answer->origins.items : NULL;
}
