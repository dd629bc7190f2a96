#include "core/runtime/glibc/messages.h"

#include "core/base/text.h"

#include <string.h>

// The first that the message starts with counts.
static const struct {
    const char *start;
    enum failed_check check;
} checks[] = {
    {"*** stack smashing detected", CHECK_STACK_CANARY},
    {"*** buffer overflow detected", CHECK_FORTIFIED_SIZE},
    {"free(): double free detected", CHECK_FREED_TWICE},
    {"double free or corruption (fasttop)", CHECK_FREED_TWICE},
    {"double free or corruption (top)", CHECK_FREED_TWICE},
    {"double free or corruption (!prev)", CHECK_FREED_TWICE_OR_NEXT_HEADER},
    {"double free or corruption (out)", CHECK_POINTER_OR_HEADER},
    {"free(): invalid pointer", CHECK_POINTER_OR_HEADER},
    {"free(): invalid size", CHECK_POINTER_OR_HEADER},
    {"realloc(): invalid pointer", CHECK_POINTER_OR_HEADER},
    {"realloc(): invalid old size", CHECK_POINTER_OR_HEADER},
    {"munmap_chunk(): invalid pointer", CHECK_POINTER_OR_HEADER},
    {"mremap_chunk(): invalid pointer", CHECK_POINTER_OR_HEADER},
    {"corrupted size vs. prev_size while consolidating", CHECK_POINTER_OR_HEADER},
    {"free(): invalid next size", CHECK_NEXT_HEADER},
    {"realloc(): invalid next size", CHECK_NEXT_HEADER},
    {"free(): ", CHECK_HEAP_STRUCTURE},
    {"malloc(): ", CHECK_HEAP_STRUCTURE},
    {"realloc(): ", CHECK_HEAP_STRUCTURE},
    {"malloc_consolidate(): ", CHECK_HEAP_STRUCTURE},
    {"tcache_thread_shutdown(): ", CHECK_HEAP_STRUCTURE},
    {"corrupted ", CHECK_HEAP_STRUCTURE},
    {"invalid fastbin entry", CHECK_HEAP_STRUCTURE},
    {"Fatal glibc error: malloc", CHECK_HEAP_STRUCTURE},
};

// assert writes "program: file:line: function: Assertion `condition' failed."
void glibc_message_read(struct report *report)
{
    static const char opening[] = ": Assertion `", closing[] = "' failed.";
    struct seen_abort *abort = &report->seen.abort;
    const char *message = abort->where ? abort->message : "",
               *condition = text_after(strstr(message, opening), opening);
    if (condition) {
        size_t length = strlen(condition) - (text_ends(condition, closing) ? strlen(closing) : 0);
        abort->check = CHECK_ASSERTION;
        abort->assertion = arena_printf(report->arena, "assertion failed: %.*s", (int)length, condition);
    }
    for (size_t i = 0; i < COUNT_OF(checks) && !abort->check; i++)
        if (text_starts(message, checks[i].start))
            abort->check = checks[i].check;
    if (!abort->check && text_starts(message, "Fatal glibc error: ")) {
        abort->assertion = strstr(message, "assertion failed");
        abort->check = abort->assertion ? CHECK_ASSERTION : CHECK_UNKNOWN;
    }
}

// "domain:ERROR:file:line:function: text". Nothing but an assertion leaves one.
void glib_message_read(struct seen_abort *abort)
{
    abort->check = CHECK_ASSERTION;
    abort->assertion = text_after(strstr(abort->message, ": "), ": ");
}
