#include "core/commands/why/history.h"

#include "core/base/signals.h"
#include "core/base/text.h"
#include "core/commands/run/run_folder.h"
#include "core/observe/blame/assertion.h"
#include "core/target/proc.h"
#include "core/target/stopped_thread.h"
#include "core/trace/watchpoints.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { ON_STORE, ON_ENTRY, ON_ACCESS, ON_LOAD_START, ON_COPY = ON_LOAD_START }; // no word needs both

struct history {
    struct watched_run *run;
    const struct watched_word *word;
    int users, memory;
    bool has_crashed, has_value, was_loaded;
    uint64_t store_count, copy_count;
    uint64_t value;   // the last that is known
    uint64_t located; // what the word's load has read from last, where the crash does not tell
    struct store last, loaded;
    // As they were at that load.
    struct wire_block loaded_block;
    uint64_t loaded_value;
    bool is_loaded_as_at_start;
};

static bool word_read(const struct history *history, uint64_t *value)
{
    *value = 0;
    return pread(history->memory, value, (size_t)history->word->size, (off_t)history->word->address) ==
           history->word->size;
}

static struct wire_block block_read(const struct history *history)
{
    struct wire_block block;
    bool is_read = history->word->block_record &&
                   pread(history->memory, &block, sizeof block, (off_t)history->word->block_record) == sizeof block;
    return is_read ? block : (struct wire_block){0};
}

static void exec_see(void *context, struct task *task)
{
    SCOPED_ARENA(arena);
    struct watched_run *run = context;
    const struct watched_word *word = run->crash->word;
    bool is_same = text_equal(process_executable(arena, task->tid), run->crash->process.executable);
    struct history *history = task->state = is_same ? malloc(sizeof *history) : NULL;
    if (!history)
        return;
    *history = (struct history){run, word, .users = 1, .memory = process_memory_open(task->tid)};
    history->has_value = word_read(history, &history->value);
    unsigned size = (unsigned)word->size;
    task->points[ON_STORE] = (struct watchpoint){WATCH_STORES, word->address, size};
    task->points[ON_ENTRY] = (struct watchpoint){WATCH_EXECUTION, word->function_entry, 0};
    task->points[ON_ACCESS] = (struct watchpoint){WATCH_ACCESSES, run->watches_loads ? word->address : 0, size};
    task->points[ON_LOAD_START] =
        (struct watchpoint){WATCH_EXECUTION, word->load_start - word->load_start % INSTRUCTION_ALIGNMENT, 0};
    if (word->is_source)
        task->points[ON_COPY] = (struct watchpoint){WATCH_STORES, word->copy_address, size};
}

static void *history_inherit(void *state, int child, bool shares_memory)
{
    struct history *history = shares_memory ? state : malloc(sizeof *history);
    if (history && !shares_memory) {
        *history = *(struct history *)state;
        history->users = 0;
        history->last.is_inherited = history->loaded.is_inherited = true;
        history->memory = process_memory_open(child);
    }
    if (history)
        history->users++;
    return history;
}

static void history_release(void *state)
{
    struct history *history = state;
    if (--history->users)
        return;
    close(history->memory);
    free(history);
}

// One that changes nothing traps too. The thread is just past the instruction, whose start is not known.
static bool is_after_atomic_update(const struct history *history, int tid)
{
    struct registers registers;
    uint8_t code[INSTRUCTION_MAX];
    if (!thread_registers_read(tid, &registers))
        return false;
    uint64_t end = registers.values[REGISTER_PC];
    bool is_read = pread(history->memory, code, sizeof code, (off_t)(end - sizeof code)) == sizeof code;
    for (size_t size = INSTRUCTION_ALIGNMENT; is_read && size <= sizeof code; size += INSTRUCTION_ALIGNMENT) {
        struct instruction before;
        if (architecture.instruction_decode(code + sizeof code - size, size, end - size, &before) &&
            before.is_atomic_update && (before.has_more || before.size == size))
            return true;
    }
    return false;
}

// Whether the assertion could not hold any more after the store that is kept, and could before.
static bool is_after_turning_store(const struct history *history)
{
    const struct store *store = &history->last;
    struct wire_block block = block_read(history);
    return store->has_happened && store->has_before && !word_fails_assertion(history->word, store->before) &&
           word_fails_assertion(history->word, store->value) && !store->block.freed &&
           store->block.serial == block.serial;
}

static void store_see(struct history *history, int tid)
{
    struct store *store = &history->last;
    uint64_t value;
    history->store_count++;
    bool is_read = word_read(history, &value);
    bool is_unchanged = is_read && history->has_value && value == history->value;
    if (is_unchanged && value == history->word->value && is_after_atomic_update(history, tid))
        return;
    if (is_read && word_fails_assertion(history->word, value) && is_after_turning_store(history)) {
        store->left = history->value = value;
        return;
    }
    store->has_before = history->has_value;
    store->before = history->value;
    store->is_inherited = false;
    store->number = history->store_count;
    store->has_happened = history->has_value = is_read;
    store->value = store->left = history->value = value;
    if (value != history->word->value && !history->word->is_random && !word_fails_assertion(history->word, value))
        return;
    store->block = block_read(history);
    store->has_happened &= moment_take(tid, history->memory, &store->moment);
    SCOPED_ARENA(arena);
    snprintf(store->thread_name, sizeof store->thread_name, "%s", process_thread_name(arena, tid));
}

// 0 if the load, which the thread is about to run, has no address that its registers tell.
static uint64_t load_address(const struct history *history, int tid, const struct registers *registers)
{
    struct instruction load;
    uint64_t address;
    bool is_read = traced_instruction_read(tid, history->word->load_start, &load);
    for (size_t i = 0; is_read && i < OPERANDS_MAX; i++)
        if (operand_address(&load.operands[i], registers, &address))
            return address;
    return 0;
}

// What happens to a source after its copy does not matter.
static bool is_copied(const struct history *history)
{
    return history->word->is_source && history->copy_count == history->word->copy_number;
}

static void hits_see(struct task *task, unsigned hits)
{
    struct history *history = task->state;
    struct registers registers;
    int tid = task->tid;
    if (!history || is_copied(history))
        return;
    if (history->word->is_source && hits >> ON_COPY & 1) {
        history->copy_count++;
        hits &= ~(1U << ON_COPY);
    }
    if (hits >> ON_STORE & 1)
        store_see(history, tid);
    if (!(hits & ~(1U << ON_STORE)) || !thread_registers_read(tid, &registers))
        return;
    if (hits >> ON_LOAD_START & 1 && registers.values[REGISTER_SP] == history->word->load_stack_pointer)
        history->located = load_address(history, tid, &registers);
    if (hits >> ON_ENTRY & 1 && registers.values[REGISTER_SP] == history->word->entry_stack_pointer) {
        history->last.has_happened = history->was_loaded = false;
        history->has_value = word_read(history, &history->value);
    }
    if (hits >> ON_ACCESS & 1 && registers.values[REGISTER_PC] == history->word->load_end) {
        history->loaded = history->last;
        history->loaded_block = block_read(history);
        history->is_loaded_as_at_start = word_read(history, &history->loaded_value) &&
                                         history->loaded_value == (history->has_value ? history->value : 0);
        history->was_loaded = true;
    }
}

static void crash_see(struct history *history, int tid)
{
    struct watched_run *run = history->run;
    struct registers registers;
    struct watched_crash watched = {.was_loaded = history->was_loaded, .block = block_read(history)};
    if (history->has_crashed || !thread_registers_read(tid, &registers) ||
        registers.values[REGISTER_PC] != history->word->crash_address ||
        (history->word->address && !word_read(history, &watched.value)))
        return;
    history->has_crashed = true;
    SCOPED_ARENA(scratch);
    const struct store *store = history->was_loaded ? &history->loaded : &history->last;
    watched.pid = process_inner_id((int)strtol(proc_status_field(scratch, tid, "Tgid"), NULL, 10));
    if (history->word->load_start)
        run_folder_word_write(run->run_folder, watched.pid, history->located);
    watched.store = arena_copy(run->arena, store, sizeof *store);
    watched.is_last_store_seen = history->last.has_happened && history->last.left == watched.value;
    // Memory that was mapped later started as zeros.
    watched.is_as_at_start = watched.value == (history->has_value ? history->value : 0);
    if (history->word->is_source) {
        watched.was_loaded &= is_copied(history);
        watched.block = history->loaded_block;
        watched.value = history->loaded_value;
        watched.is_as_at_start = history->is_loaded_as_at_start;
    }
    watched.is_by_crashed_thread = store->moment.tid == tid;
    if (store->has_happened && (store->left == history->word->value || history->word->is_random))
        store_origin_take(run->crash, moment_target(scratch, tid, history->memory, &store->moment), run->settings,
                          &watched.found);
    if (store->value != store->left) // the source would be that of another value
        watched.found.source = NULL;
    if (watched.found.source) {
        watched.found.source->copy_address = history->word->address;
        watched.found.source->copy_number = store->number;
    }
    VECTOR_PUSH(run->arena, &run->crashes, watched);
}

static bool signal_see(void *context, struct task *task, int signal)
{
    (void)context;
    if (task->state && signal_is_crash(signal))
        crash_see(task->state, task->tid);
    return false;
}

const struct trace_client history_client = {history_release, signal_see, exec_see, history_inherit,
                                            .see_hits = hits_see};
