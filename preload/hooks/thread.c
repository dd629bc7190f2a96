#include "preload/record/thread.h"

#include "preload/crash/signals.h"
#include "preload/crash/startup.h"
#include "preload/crash/symbol.h"
#include "preload/hooks/hooks.h"
#include "preload/record/capture.h"

#include <pthread.h>
#include <threads.h>

static struct thread_slot *slot_prepare(const pthread_attr_t *attributes, void *start, void *argument,
                                        struct call_site site)
{
    struct thread_slot *slot = startup.enabled && !sanitizer_wraps_threads ? thread_slot_take() : NULL;
    if (!slot) {
        signal_mask_reveal();
        return NULL;
    }
    slot->start = start;
    slot->argument = argument;
    slot->creation.count = stack_capture(site, slot->creation.addresses, WIRE_SHORT_STACK);

    pthread_attr_t defaults;
    if (!attributes) {
        pthread_attr_init(&defaults); // owns no memory, so needs no destroying
        attributes = &defaults;
    }
    size_t stack_size = 0;
    pthread_attr_getstacksize(attributes, &stack_size);
    slot->stack_size = stack_size;
    sigset_t mask;
    bool has_own_mask = pthread_attr_getsigmask_np(attributes, &mask) == 0;
    slot->must_conceal = has_own_mask || signal_thread()->unhideable;
    slot->hidden_signals = has_own_mask ? 0 : signal_thread()->hidden;
    return slot;
}

EXPORT int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *), void *argument)
{
    struct thread_slot *slot = slot_prepare(attributes, (void *)start, argument, CALL_SITE);
    if (!slot)
        return NEXT(pthread_create)(thread, attributes, start, argument);
    int error = NEXT(pthread_create)(thread, attributes, thread_start, slot);
    if (error)
        thread_slot_return(slot);
    return error;
}

// A C11 start routine returns its int in the register that a pthread one returns its pointer in.
EXPORT int thrd_create(thrd_t *thread, thrd_start_t start, void *argument)
{
    struct thread_slot *slot = slot_prepare(NULL, (void *)start, argument, CALL_SITE);
    if (!slot)
        return NEXT(thrd_create)(thread, start, argument);
    int result = NEXT(thrd_create)(thread, (thrd_start_t)(void *)thread_start, slot);
    if (result != thrd_success)
        thread_slot_return(slot);
    return result;
}
