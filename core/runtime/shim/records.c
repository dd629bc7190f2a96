#include "core/runtime/shim/records.h"

#include "core/report/interpreter.h"
#include "core/stack/report_frames.h"
#include "core/stack/tail_calls.h"

#include <stdlib.h>

struct wire_process records_process(struct target *target)
{
    struct wire_process process;
    return target_read(target, target->process_record, &process, sizeof process) ? process : (struct wire_process){0};
}

struct wire_thread records_thread_at(struct target *target, uint64_t thread_pointer)
{
    struct wire_thread thread;
    uint64_t offset = (uint64_t)records_process(target).thread_offset;
    return offset && target_read(target, thread_pointer + offset, &thread, sizeof thread) ? thread
                                                                                          : (struct wire_thread){0};
}

struct wire_thread records_thread(struct target *target)
{
    return records_thread_at(target, target->threads.items[0].thread_pointer);
}

uint64_t records_script_stack(struct target *target, uint64_t stack)
{
    uint64_t count = target_word(target, stack), last = target_word(target, stack + count * WORD_SIZE);
    return count && count <= WIRE_STACK_MAX && last & WIRE_SCRIPT_MARK ? last & ~WIRE_SCRIPT_MARK : 0;
}

struct frames records_frames(struct examination *examination, uint64_t stack)
{
    struct stack_frames raw = {0};
    uint64_t script = records_script_stack(examination->target, stack);
    uint64_t count = target_word(examination->target, stack) - (script != 0);
    for (uint64_t i = 0; i < count && count <= WIRE_STACK_MAX; i++) {
        struct stack_frame *frame = VECTOR_PUSH(examination->arena, &raw, {0});
        register_set(&frame->registers, REGISTER_PC, target_word(examination->target, stack + (i + 1) * WORD_SIZE));
    }
    tail_calls_restore(examination, &raw, true);
    struct frames frames = frames_from_stack(examination, &raw);
    if (script && examination->interpreter)
        examination->interpreter->weave_recorded(examination, script, &frames);
    return frames;
}

static int throw_compare(const void *left, const void *right)
{
    return COMPARE(((const struct recorded_throw *)right)->thrown.serial,
                   ((const struct recorded_throw *)left)->thrown.serial);
}

struct recorded_throws records_throws(struct examination *examination)
{
    struct recorded_throws throws = {0};
    uint64_t ring = records_process(examination->target).throws;
    for (uint64_t i = 0; ring && i < WIRE_THROW_SLOTS; i++) {
        struct wire_throw thrown;
        uint64_t address = ring + i * sizeof thrown;
        if (target_read(examination->target, address, &thrown, sizeof thrown) && thrown.serial)
            VECTOR_PUSH(examination->arena, &throws, {thrown, address + offsetof(struct wire_throw, stack)});
    }
    VECTOR_SORT(&throws, throw_compare);
    return throws;
}

struct origin *records_add_origin(struct examination *examination, enum role role, uint64_t stack)
{
    struct frames frames = records_frames(examination, stack);
    return frames.count
               ? VECTOR_PUSH(examination->arena, &examination->report->origins, {.role = role, .frames = frames})
               : NULL;
}
