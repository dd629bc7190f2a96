// The calls behind faultline.h.
#include "preload/crash/startup.h"
#include "preload/include/faultline.h"
#include "preload/record/ask.h"
#include "preload/record/errors.h"
#include "preload/record/intern.h"
#include "preload/record/objects.h"
#include "preload/record/stacks.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

// Pushes that found no memory, which their pops must not take for others.
static THREAD_LOCAL uint32_t lost_pushes[WIRE_CHAIN_COUNT + 1];
enum { ORIGIN_STACK = WIRE_CHAIN_COUNT };

static void errno_restore(const int *saved)
{
    errno = *saved;
}

#define KEEP_ERRNO __attribute__((cleanup(errno_restore), unused)) const int saved_errno = errno

static uint64_t origin_intern(uint64_t stack)
{
    struct wire_origin origin = {.stack = stack};
    for (int i = 0; i < WIRE_CHAIN_COUNT; i++)
        origin.chains[i] = thread_record.chains[i];
    return intern_words((const uint64_t *)&origin, sizeof origin / sizeof(uint64_t));
}

static const void *capture(void)
{
    return startup.enabled ? (const void *)origin_intern(intern_stack(CALL_SITE, WIRE_STACK_MAX)) : NULL;
}

static bool pop_is_real(int stack, uint64_t top)
{
    if (lost_pushes[stack]) {
        lost_pushes[stack]--;
        return false;
    }
    thread_record.unbalanced_pops += !top;
    return top;
}

static void origin_push(const void *origin, const char *name)
{
    KEEP_ERRNO;
    size_t length = name ? strnlen(name, WIRE_NAME_MAX - 1) : 0;
    struct wire_push *push =
        startup.enabled && !lost_pushes[ORIGIN_STACK] ? calloc(1, sizeof *push + length + 1) : NULL;
    if (!push) {
        lost_pushes[ORIGIN_STACK]++;
        return;
    }
    *push = (struct wire_push){thread_record.push, (uint64_t)origin, intern_stack(CALL_SITE, WIRE_STACK_MAX)};
    if (length)
        memcpy(push + 1, name, length);
    thread_record.push = (uint64_t)push;
}

static void origin_pop(void)
{
    KEEP_ERRNO;
    struct wire_push *push = (struct wire_push *)thread_record.push;
    if (pop_is_real(ORIGIN_STACK, thread_record.push) && push) {
        thread_record.push = push->parent;
        free(push);
    }
}

static void chain_push(int kind, const char *text)
{
    int stack = kind == FAULTLINE_TRANSFORM_ ? WIRE_SCOPES : kind;
    struct wire_link link = {thread_record.chains[stack], 0,
                             kind == FAULTLINE_TRANSFORM_ ? WIRE_LINK_TRANSFORM : WIRE_LINK_PLAIN};
    if (startup.enabled && stack == WIRE_CONTEXTS)
        link.subject = intern_stack(CALL_SITE, WIRE_STACK_MAX);
    uint64_t top = startup.enabled && !lost_pushes[stack] ? intern_link(link, text) : 0;
    if (top)
        thread_record.chains[stack] = top;
    else
        lost_pushes[stack]++;
}

static void chain_pop(int stack)
{
    if (pop_is_real(stack, thread_record.chains[stack]))
        thread_record.chains[stack] = ((const struct wire_link *)thread_record.chains[stack])->parent;
}

static const void *scopes_save(void)
{
    return startup.enabled ? (const void *)origin_intern(0) : NULL;
}

static void scopes_replace(const void *saved)
{
    for (int i = 0; i < WIRE_CHAIN_COUNT; i++) {
        thread_record.chains[i] = saved ? ((const struct wire_origin *)saved)->chains[i] : 0;
        lost_pushes[i] = 0;
    }
}

static void define(const char *type, const char *name, const char *const *inputs, size_t count)
{
    KEEP_ERRNO;
    if (startup.enabled)
        object_define(type, name, inputs, count, origin_intern(intern_stack(CALL_SITE, WIRE_STACK_MAX)));
}

static void forget(const char *type, const char *name)
{
    KEEP_ERRNO;
    object_forget(type, name);
}

static void error_signal(const char *message)
{
    objects_lock();
    error_report(
        (struct wire_error){.function = (uint64_t) "faultline_error", .message = (uint64_t)(message ? message : "")},
        CALL_SITE);
    objects_unlock();
}

static long question_ask(struct question question)
{
    if (!startup.enabled || !question.subject)
        return -1;
    objects_lock();
    long length = ask_lingering_reporter(&question);
    objects_unlock();
    return length;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the helper writes to it
static long expand(const char *message, char *buffer, size_t size)
{
    const char *tag = message;
    while (tag && *tag && (tag[0] != '{' || tag[1] != '{'))
        tag++;
    return tag && *tag ? question_ask((struct question){WIRE_EVENT_EXPAND, {0}, (uint64_t)message, 0, buffer, size})
                       : -1;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the helper writes to it
static long summary(const void *origin, size_t frames, char *buffer, size_t size)
{
    return question_ask((struct question){WIRE_EVENT_SUMMARY, {0}, (uint64_t)origin, frames, buffer, size});
}

static int export_objects(const char *path)
{
    // A lingering reporter stays in the directory where it was started.
    char whole[2 * PATH_MAX] = "";
    if (!path || (path[0] != '/' && SYS(getcwd, whole, PATH_MAX) <= 0))
        return -1;
    struct line line = {whole, sizeof whole, strlen(whole)};
    line_add(&line, "/");
    line_add(&line, path);
    return question_ask((struct question){.type = WIRE_EVENT_EXPORT, .subject = (uint64_t)whole}) < 0 ? -1 : 0;
}

static bool is_excluded(struct wire_link wanted, const char *path)
{
    for (const struct wire_link *link = (const void *)wanted.parent; link; link = (const void *)link->parent)
        if (link->subject == wanted.subject && strncmp((const char *)(link + 1), path, WIRE_NAME_MAX - 1) == 0)
            return true;
    return false;
}

static void exclude(const char *path, void (*in_file)(void))
{
    struct wire_link link = {__atomic_load_n(&process_record.exclusions, __ATOMIC_ACQUIRE), (uint64_t)in_file,
                             in_file ? WIRE_LINK_SOURCE_FILE : WIRE_LINK_PLAIN};
    for (uint64_t top; startup.enabled && path && !is_excluded(link, path) && (top = intern_link(link, path));)
        if (__atomic_compare_exchange_n(&process_record.exclusions, &link.parent, top, false, __ATOMIC_RELEASE,
                                        __ATOMIC_ACQUIRE))
            return;
}

_Static_assert((int)FAULTLINE_CONTEXT_ == WIRE_CONTEXTS && (int)FAULTLINE_FILTER_ == WIRE_FILTERS &&
                   (int)FAULTLINE_SOURCE_MAP_ == WIRE_SOURCE_MAPS,
               "the header numbers the stacks as the wire does");

EXPORT const struct faultline_calls_ faultline_calls_v1 = {
    capture, origin_push, origin_pop,   chain_push, chain_pop, scopes_save,    scopes_replace,
    define,  forget,      error_signal, expand,     summary,   export_objects, exclude};
