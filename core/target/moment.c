#include "core/target/moment.h"

#include "core/target/proc.h"
#include "core/target/stopped_thread.h"

#include <string.h>
#include <unistd.h>

struct recollection {
    const struct moment *moment;
    int memory;
    bool reads_present;
};

bool moment_take(int tid, int memory, struct moment *moment)
{
    struct target_thread thread;
    if (!stopped_thread_read(tid, &thread))
        return false;
    moment->registers = thread.registers;
    moment->thread_pointer = thread.thread_pointer;
    moment->tid = tid;
    moment->stack_start = moment->registers.values[REGISTER_SP] / PAGE_BYTES * PAGE_BYTES;
    ssize_t size = pread(memory, moment->stack, sizeof moment->stack, (off_t)moment->stack_start);
    moment->stack_size = size > 0 ? (size_t)size : 0;
    return true;
}

static bool moment_read(struct target *target, uint64_t address, void *buffer, size_t size)
{
    const struct recollection *recollection = target->state;
    const struct moment *moment = recollection->moment;
    uint64_t offset = address - moment->stack_start;
    if (offset < moment->stack_size && size <= moment->stack_size - offset) {
        memcpy(buffer, moment->stack + offset, size);
        return true;
    }
    // Only a file's memory is sure not to be the rest of that stack, which has changed since.
    const struct mapping *mapping = target_mapping(target, address);
    bool is_lasting = mapping && mapping->path && (*mapping->path == '/' || mapping->executable);
    return (is_lasting || recollection->reads_present) &&
           pread(recollection->memory, buffer, size, (off_t)address) == (ssize_t)size;
}

struct target *moment_target(struct arena *arena, int tid, int memory, const struct moment *moment)
{
    static const struct target_backend backend = {moment_read, process_open, process_open_proc};
    struct recollection recollection = {moment, .memory = memory};
    struct target *target = target_create(arena, &backend, arena_copy(arena, &recollection, sizeof recollection));
    target->pid = tid;
    target->is_live = true;
    target->executable = process_executable(arena, tid);
    target_set_mappings(target, proc_read(arena, "/proc/%d/maps", tid).text);
    VECTOR_PUSH(
        arena, &target->threads,
        {.tid = tid, .registers = moment->registers, .thread_pointer = moment->thread_pointer, .system_call = -1});
    return target;
}

void moment_target_read_present(struct target *target)
{
    ((struct recollection *)target->state)->reads_present = true;
    target_forget_memory(target);
}
