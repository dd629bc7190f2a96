#include "core/runtime/shim/records.h"

#include "core/stack/report_frames.h"
#include "core/stack/tail_calls.h"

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

struct frames records_frames(struct examination *examination, uint64_t stack)
{
    struct stack_frames raw = {0};
    uint64_t count = target_word(examination->target, stack);
    for (uint64_t i = 0; i < count && count <= WIRE_STACK_MAX; i++) {
        struct stack_frame *frame = VECTOR_PUSH(examination->arena, &raw, {0});
        register_set(&frame->registers, REGISTER_PC, target_word(examination->target, stack + (i + 1) * WORD_SIZE));
    }
    tail_calls_restore(examination, &raw, true);
    return frames_from_stack(examination, &raw);
}

struct origin *records_add_origin(struct examination *examination, enum role role, uint64_t stack)
{
    struct frames frames = records_frames(examination, stack);
    return frames.count
               ? VECTOR_PUSH(examination->arena, &examination->report->origins, {.role = role, .frames = frames})
               : NULL;
}
