#include "core/commands/why/history.h"

#include "core/base/signals.h"
#include "core/base/text.h"
#include "core/commands/run/run_folder.h"
#include "core/target/proc.h"
#include "core/target/stopped_thread.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <unistd.h>

enum { ON_STORE, ON_ENTRY, ON_ACCESS, ON_LOAD_START };
enum { ON_CODE = 1 << ON_ENTRY | 1 << ON_LOAD_START };

struct history {
    struct vigil *vigil;
    const struct watched_word *word;
    int users, memory;
    bool has_crashed, has_value, was_loaded;
    uint64_t value;   // the last that is known
    uint64_t located; // what the word's load has read from last, where the crash does not tell
    struct store last, loaded;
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

struct history *history_start(struct vigil *vigil, int pid)
{
    SCOPED_ARENA(arena);
    bool is_same = text_equal(process_executable(arena, pid), vigil->crash->process.executable);
    struct history *history = is_same ? calloc(1, sizeof *history) : NULL;
    if (!history)
        return NULL;
    history->vigil = vigil;
    history->word = vigil->crash->word;
    history->users = 1;
    history->memory = process_memory_open(pid);
    history->has_value = word_read(history, &history->value);
    return history;
}

struct history *history_copy(const struct history *history, int pid)
{
    struct history *copy = history ? malloc(sizeof *copy) : NULL;
    if (!copy)
        return NULL;
    *copy = *history;
    copy->users = 1;
    copy->last.is_inherited = copy->loaded.is_inherited = true;
    copy->memory = process_memory_open(pid);
    return copy;
}

struct history *history_share(struct history *history)
{
    if (history)
        history->users++;
    return history;
}

void history_release(struct history *history)
{
    if (!history || --history->users)
        return;
    close(history->memory);
    free(history);
}

static void points_fill(const struct history *history, unsigned left_out, struct watchpoint points[WATCHPOINT_COUNT])
{
    const struct watched_word *word = history->word;
    points[ON_STORE] = (struct watchpoint){WATCH_STORES, word->address, (unsigned)word->size};
    points[ON_ENTRY] = (struct watchpoint){WATCH_EXECUTION, word->function_entry, 0};
    points[ON_ACCESS] =
        (struct watchpoint){WATCH_ACCESSES, history->vigil->watches_loads ? word->address : 0, (unsigned)word->size};
    points[ON_LOAD_START] =
        (struct watchpoint){WATCH_EXECUTION, word->load_start - word->load_start % INSTRUCTION_ALIGNMENT, 0};
    for (int i = 0; i < WATCHPOINT_COUNT; i++)
        if (left_out >> i & 1)
            points[i].address = 0;
}

bool history_arm(const struct history *history, int tid, unsigned left_out)
{
    struct watchpoint points[WATCHPOINT_COUNT];
    points_fill(history, left_out, points);
    return architecture.watchpoints_set(tid, points);
}

static void store_see(struct history *history, int tid)
{
    struct store *store = &history->last;
    store->has_before = history->has_value;
    store->before = history->value;
    store->is_inherited = false;
    store->has_happened = history->has_value = word_read(history, &history->value);
    store->value = history->value;
    if (store->value != history->word->value && !history->word->is_random)
        return;
    store->block = block_read(history);
    store->has_happened &= moment_take(tid, history->memory, &store->moment);
    SCOPED_ARENA(arena);
    snprintf(store->thread_name, sizeof store->thread_name, "%s", process_thread_name(arena, tid));
}

static bool instruction_read(const struct history *history, uint64_t address, struct instruction *instruction)
{
    uint8_t bytes[INSTRUCTION_MAX];
    ssize_t size = pread(history->memory, bytes, sizeof bytes, (off_t)(address - address % INSTRUCTION_ALIGNMENT));
    return size > 0 && architecture.instruction_decode(bytes, (size_t)size, address, instruction);
}

// 0 if the load, which the thread is about to run, has no address that its registers tell.
static uint64_t load_address(const struct history *history, const struct registers *registers)
{
    struct instruction load;
    uint64_t address;
    bool is_read = instruction_read(history, history->word->load_start, &load);
    for (size_t i = 0; is_read && i < OPERANDS_MAX; i++)
        if (operand_address(&load.operands[i], registers, &address))
            return address;
    return 0;
}

static void hits_see(struct history *history, int tid, unsigned hits)
{
    struct registers registers;
    if (hits >> ON_STORE & 1)
        store_see(history, tid);
    if (!(hits & ~(1U << ON_STORE)) || !thread_registers_read(tid, &registers))
        return;
    if (hits >> ON_LOAD_START & 1 && registers.values[REGISTER_SP] == history->word->load_stack_pointer)
        history->located = load_address(history, &registers);
    if (hits >> ON_ENTRY & 1 && registers.values[REGISTER_SP] == history->word->entry_stack_pointer) {
        history->last.has_happened = history->was_loaded = false;
        history->has_value = word_read(history, &history->value);
    }
    if (hits >> ON_ACCESS & 1 && registers.values[REGISTER_PC] == history->word->load_end) {
        history->loaded = history->last;
        history->was_loaded = true;
    }
}

static void crash_see(struct history *history, int tid)
{
    struct vigil *vigil = history->vigil;
    struct registers registers;
    struct finding finding = {.was_loaded = history->was_loaded, .block = block_read(history)};
    if (history->has_crashed || !thread_registers_read(tid, &registers) ||
        registers.values[REGISTER_PC] != history->word->crash_address ||
        (history->word->address && !word_read(history, &finding.value)))
        return;
    history->has_crashed = true;
    SCOPED_ARENA(scratch);
    const struct store *store = history->was_loaded ? &history->loaded : &history->last;
    const char *group = strstr(proc_read(scratch, "/proc/%d/status", tid).text, "\nTgid:");
    finding.pid = process_inner_id(group ? (int)strtol(group + strlen("\nTgid:"), NULL, 10) : tid);
    if (history->word->load_start)
        run_folder_word_write(vigil->run_folder, finding.pid, history->located);
    finding.store = arena_copy(vigil->arena, store, sizeof *store);
    // Memory that was mapped later started as zeros.
    finding.is_as_at_start = finding.value == (history->has_value ? history->value : 0);
    finding.is_by_crashed_thread = store->moment.tid == tid;
    if (store->has_happened && (store->value == history->word->value || history->word->is_random))
        finding.stack = store_stack_take(vigil->arena, moment_target(scratch, tid, history->memory, &store->moment),
                                         vigil->settings, history->word);
    VECTOR_PUSH(vigil->arena, &vigil->findings, finding);
}

static bool is_at_exclusive_access(const struct history *history, int tid)
{
    struct registers registers;
    struct instruction next;
    return thread_registers_read(tid, &registers) && instruction_read(history, registers.values[REGISTER_PC], &next) &&
           next.is_exclusive;
}

// Where a watchpoint traps before its instruction, that is run by itself, without the points that have trapped.
static enum stop_outcome passage_begin(struct history *history, int tid, unsigned hits, unsigned *passing)
{
    *passing |= hits;
    hits_see(history, tid, hits & ON_CODE);
    if (is_at_exclusive_access(history, tid))
        return STOP_AT_EXCLUSIVE_ACCESS;
    return hits && history_arm(history, tid, *passing) ? STOP_IS_OURS : STOP_LOSES_WATCH;
}

enum stop_outcome history_see_signal(struct history *history, int tid, int signal, unsigned *passing)
{
    siginfo_t info = {0};
    if (signal == SIGTRAP)
        ptrace(PTRACE_GETSIGINFO, tid, NULL, &info);
    if (info.si_code == TRAP_HWBKPT) {
        struct watchpoint points[WATCHPOINT_COUNT];
        points_fill(history, *passing, points);
        unsigned hits = architecture.watchpoints_hit(tid, points);
        if (WATCHPOINTS_TRAP_FIRST)
            return passage_begin(history, tid, hits, passing);
        hits_see(history, tid, hits);
        return STOP_IS_OURS;
    }
    // Any other signal has come before the instruction, which will trap again.
    unsigned passed = *passing;
    *passing = 0;
    if (passed && !history_arm(history, tid, 0))
        return STOP_LOSES_WATCH;
    if (passed && info.si_code == TRAP_TRACE) {
        hits_see(history, tid, passed & ~(unsigned)ON_CODE);
        return STOP_IS_OURS;
    }
    if (signal_is_crash(signal))
        crash_see(history, tid);
    return STOP_IS_PROGRAMS;
}
