#include "preload/record/thread.h"
#include "preload/record/stacks.h"

#include "preload/crash/startup.h"
#include "preload/crash/symbol.h"
#include "preload/hooks/hooks.h"

#include <errno.h>
#include <pthread.h>
#include <threads.h>

// A sanitizer behind the shim records who calls pthread_create, so the shim must leave no frame there.
static bool threads_are_ours_to_wrap(void)
{
    static enum { UNKNOWN, SANITIZED, PLAIN } process;
    if (startup.enabled && process == UNKNOWN)
        process = symbol_next_lasting("__interceptor_pthread_create") ? SANITIZED : PLAIN;
    return startup.enabled && process == PLAIN;
}

static struct thread_slot *slot_prepare(const pthread_attr_t *attributes, void *start, void *argument,
                                        struct call_site site)
{
    struct thread_slot *slot = threads_are_ours_to_wrap() ? thread_slot_take() : NULL;
    if (!slot)
        return NULL;
    slot->start = start;
    slot->argument = argument;
    short_stack_capture(site, &slot->creation);
    pthread_attr_t defaults;
    if (!attributes) {
        pthread_attr_init(&defaults); // owns no memory, so needs no destroying
        attributes = &defaults;
    }
    NEXT(pthread_attr_getstacksize)(attributes, &slot->stack_size);
    return slot;
}

// It ends in a jump, so the thread's stack has no frame of ours.
static void *thread_start(void *argument)
{
    struct thread_slot *slot = argument;
    thread_setup(slot);
    mask_open();
    return slot->start(slot->argument);
}

// The opt-in libraries' hooks have frames and thread-local variables, for which a small stack has no room to spare.
static const pthread_attr_t *small_stack_enlarge(const pthread_attr_t *attributes, pthread_attr_t *copy)
{
    enum { ORDINARY_STACK_MIN = 32 << 10 };
    void *bottom;
    size_t size;
    if (!attributes || !startup.has_opt_in_library || NEXT(pthread_attr_getstack)(attributes, &bottom, &size) != 0)
        return attributes;
    bool is_programs_memory = (uint64_t)bottom + size != 0;
    if (is_programs_memory || !size || size >= ORDINARY_STACK_MIN)
        return attributes;
    *copy = *attributes; // it shares what that owns, and is not destroyed
    return NEXT(pthread_attr_setstacksize)(copy, size + sys_page_size()) == 0 ? copy : attributes;
}

// The slot is still ours only if that has failed.
static void creation_note(const struct thread_slot *slot, bool has_lacked_resources)
{
    static struct wire_failed_thread failed;
    if (has_lacked_resources) {
        failed.creator = sys_thread_pointer();
        failed.stack_size = slot->stack_size;
        failed.stack = slot->creation;
    }
    if (has_lacked_resources || process_record.failed_thread)
        process_record.failed_thread = has_lacked_resources ? (uint64_t)&failed : 0;
}

static __attribute__((noinline)) int thread_create(__typeof__(&pthread_create) next, pthread_t *thread,
                                                   const pthread_attr_t *attributes, struct thread_slot *slot)
{
    pthread_attr_t copy;
    int error = next(thread, small_stack_enlarge(attributes, &copy), thread_start, slot);
    creation_note(slot, error == EAGAIN || error == ENOMEM);
    if (error)
        thread_slot_return(slot);
    return error;
}

EXPORT int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *), void *argument)
{
    __typeof__(&pthread_create) next = NEXT(pthread_create);
    if (!next) // an older glibc, and a program that only probes for libpthread
        return ENOSYS;
    struct thread_slot *slot = slot_prepare(attributes, (void *)start, argument, CALL_SITE);
    return slot ? thread_create(next, thread, attributes, slot) : next(thread, attributes, start, argument);
}

// A C11 start routine returns its int in the register that a pthread one returns its pointer in.
EXPORT int thrd_create(thrd_t *thread, thrd_start_t start, void *argument)
{
    __typeof__(&thrd_create) next = NEXT(thrd_create);
    if (!next)
        return thrd_error;
    struct thread_slot *slot = slot_prepare(NULL, (void *)start, argument, CALL_SITE);
    if (!slot)
        return next(thread, start, argument);
    int result = next(thread, (thrd_start_t)(void *)thread_start, slot);
    creation_note(slot, result != thrd_success);
    if (result != thrd_success)
        thread_slot_return(slot);
    return result;
}
