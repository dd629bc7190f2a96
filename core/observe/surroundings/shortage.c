#include "core/base/text.h"
#include "core/flow/name/chain.h"
#include "core/observe/surroundings/deciding_call.h"
#include "core/observe/surroundings/surroundings.h"
#include "core/report/allocator.h"
#include "core/runtime/shim/records.h"
#include "core/target/limits.h"

#include <errno.h>

enum { INNER_FRAMES_MAX = 24, MAPPINGS_PER_REQUEST = 2 };
#define ADDRESS_SPACE_BYTES (UINT64_C(1) << 47)

static bool has_given_up_for_thread(struct examination *examination)
{
    const struct seen_exception *exception = &examination->report->seen.exception;
    if (exception->is_failure)
        return exception->error_number == EAGAIN;
    for (size_t depth = 1; depth < examination->stack.frames.count && depth < INNER_FRAMES_MAX; depth++)
        if (deciding_call(activation_at(examination, depth), "pthread_create thrd_create") != NO_NODE)
            return true;
    return false;
}

// The shim's record counts only if it is this thread's, and the function that failed is the one that gave up.
static bool thread_failure_find(struct examination *examination, struct seen_shortage *shortage)
{
    const struct report *report = examination->report;
    struct target *target = examination->target;
    uint64_t record = records_process(target).failed_thread;
    struct wire_failed_thread failed;
    bool has_given_up = report->seen.signal.number == SIGABRT || report->seen.error.where;
    if (!has_given_up || !record || !target_read(target, record, &failed, sizeof failed) ||
        failed.creator != target->threads.items[0].thread_pointer)
        return false;
    struct frames frames = records_frames(examination, record + offsetof(struct wire_failed_thread, stack));
    bool is_same_function = false;
    FOR_EACH (frame, &frames)
        is_same_function |=
            report->culprit && frame->function && text_equal(frame->function, report->culprit->function);
    *shortage = (struct seen_shortage){report->witness, RESOURCE_THREAD, .size = KNOWN(failed.stack_size)};
    return is_same_function && has_given_up_for_thread(examination);
}

static struct amount argument_value(struct activation *activation, size_t call, int position)
{
    struct term *term = term_before(activation, call, cell_of_register(architecture.argument_registers[position]));
    uint64_t value;
    return term_present_value(activation, term, WORD_SIZE, &value) ? KNOWN(value) : (struct amount){0};
}

static struct amount asked_size(struct activation *activation, size_t call, const char *function)
{
    int position = text_among(function, "realloc reallocarray aligned_alloc memalign");
    struct amount size = argument_value(activation, call, position);
    if (!text_among(function, "calloc reallocarray"))
        return size;
    struct amount each = argument_value(activation, call, position + 1);
    uint64_t product;
    bool has_overflowed = __builtin_mul_overflow((uint64_t)size.value, (uint64_t)each.value, &product);
    return (struct amount){(int64_t)product, size.is_known && each.is_known && !has_overflowed};
}

// An allocation has returned the NULL, or has thrown the exception that nothing has caught.
static bool memory_failure_find(struct examination *examination, struct seen_shortage *shortage)
{
    const struct report *report = examination->report;
    *shortage = (struct seen_shortage){.where = report->witness, .resource = RESOURCE_MEMORY};
    const struct link *end = examination->value_chain ? chain_end(examination->value_chain) : NULL;
    if (end && end->term->sort == TERM_RESULT && !end->value &&
        allocator_role(report->seen.value.producer) & ALLOCATOR_MAY_GIVE_NULL) {
        if (end->valid_at == end->activation->node)
            shortage->size = asked_size(end->activation, end->term->node, report->seen.value.producer);
        return true;
    }
    if (!report->seen.exception.is_failure || !text_equal(report->seen.exception.type, "std::bad_alloc"))
        return false;
    const struct stack_frames *frames = &examination->stack.frames;
    for (size_t depth = 1; depth < frames->count && depth < INNER_FRAMES_MAX; depth++) {
        const char *callee = code_callee(examination->space, frames->items[depth].registers.values[REGISTER_PC]).symbol;
        struct activation *caller =
            text_starts(callee, "_Znw") || text_starts(callee, "_Zna") ? activation_at(examination, depth) : NULL;
        if (activation_is_traceable(caller))
            shortage->size = argument_value(caller, caller->node, 0);
        if (shortage->size.is_known)
            break;
    }
    // A program may throw it for reasons of its own.
    const struct origin *thrown = report_origin(report, ROLE_THROWN);
    const struct frames *throwing = thrown ? &thrown->frames : report_frames(report);
    bool is_from_new = shortage->size.is_known;
    FOR_EACH (frame, throwing)
        is_from_new |= text_starts(frame->function, "operator new") || text_starts(frame->callee, "operator new");
    return is_from_new;
}

static void limit_find(struct examination *examination, struct seen_shortage *shortage)
{
    struct allowances all = process_allowances(examination->target);
    uint64_t size = (uint64_t)shortage->size.value;
    // Without the size, a limit on memory that someone has set is worth telling.
    uint64_t bytes = shortage->size.is_known ? size : UINT64_MAX;
    uint64_t tasks = shortage->resource == RESOURCE_THREAD;
    const struct {
        enum limit limit;
        struct allowance allowance;
        uint64_t asked;
    } limits[] = {{LIMIT_ADDRESS_SPACE, all.address_space, bytes},
                  {LIMIT_DATA, all.data, bytes},
                  {LIMIT_MACHINE, all.machine, size},
                  {LIMIT_COMMITMENT, all.commitment, size},
                  {LIMIT_MAPPINGS, all.mappings, MAPPINGS_PER_REQUEST},
                  {LIMIT_GROUPS_TASKS, all.groups_tasks, tasks},
                  {LIMIT_USERS_TASKS, all.users_tasks, tasks}};
    for (size_t i = 0; i < COUNT_OF(limits) && !shortage->limit; i++) {
        if (limits[i].asked && allowance_refuses(limits[i].allowance, limits[i].asked)) {
            shortage->limit = limits[i].limit;
            shortage->bound = limits[i].allowance.bound;
            shortage->used = limits[i].allowance.used;
        }
    }
    if (!shortage->limit &&
        allowance_refuses((struct allowance){all.address_space.bound, all.address_space_peak}, bytes)) {
        shortage->limit = LIMIT_ADDRESS_SPACE;
        shortage->bound = all.address_space.bound;
        shortage->used = all.address_space.used;
    }
}

void examine_shortage(struct examination *examination)
{
    struct seen_shortage shortage;
    if (!thread_failure_find(examination, &shortage) && !memory_failure_find(examination, &shortage))
        return;
    if (shortage.size.is_known && (uint64_t)shortage.size.value >= ADDRESS_SPACE_BYTES)
        shortage.limit = LIMIT_ADDRESSES;
    else if (examination->target->is_live)
        limit_find(examination, &shortage);
    if (examination->report->hides_values && shortage.resource == RESOURCE_MEMORY)
        shortage.size = (struct amount){0};
    if (shortage.limit || shortage.size.is_known)
        examination->report->seen.shortage = shortage;
}
