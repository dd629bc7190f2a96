#include "preload/errors/cxx/main_catch.h"

#include "preload/crash/symbol.h"
#include "preload/errors/cxx/thrown.h"
#include "preload/errors/errors.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

// Above main lie one or two frames of libc's, and the entry point.
enum { MAIN_DEPTH_MAX = 4, SEEN_HANDLERS = 1024 };
enum { OBJECT_WORDS = 16, TEXT_BYTES = 1024, FRAME_BYTES = 8 << 10 };

static struct wire_main_catch *kept;
static long kept_pid;

static bool is_mains(struct call_site handler)
{
    uint64_t addresses[MAIN_DEPTH_MAX + 1];
    size_t count = faultline_private_services.stack_capture(handler, addresses, MAIN_DEPTH_MAX + 1);
    const void *start = (const void *)symbol_in_libc("__libc_start_main").address;
    return count >= 3 && count <= MAIN_DEPTH_MAX && module_at((const void *)addresses[1]) == module_at(start) &&
           module_at((const void *)addresses[count - 1]) == module_program();
}

static bool is_kept(uint64_t page)
{
    for (size_t i = 0; i < kept->page_count; i++)
        if (kept->pages[i].address == page)
            return true;
    return false;
}

static void pages_keep(uint64_t start, uint64_t size)
{
    for (uint64_t page = start & -(uint64_t)WIRE_PAGE_BYTES; page < start + size; page += WIRE_PAGE_BYTES) {
        if (kept->page_count == WIRE_KEPT_PAGES || !sys_readable(page))
            return;
        if (is_kept(page))
            continue;
        struct wire_page *copy = &kept->pages[kept->page_count++];
        copy->address = page;
        memcpy(copy->bytes, (const void *)page, sizeof copy->bytes);
    }
}

// A return from main passes no hook.
static void exit_follow(int status, void *unused)
{
    (void)unused;
    if ((status & 0xff) && !is_failing && is_reporting())
        is_failing = main_catch_report(status, CALL_SITE);
}

static __attribute__((noinline)) void catch_keep(const uint64_t *object, struct call_site handler)
{
    if (!is_mains(handler) || thrown_object_in_hand() || !is_reporting()) // inside another handler, that one counts
        return;
    if (!kept && (kept = sys_map(sizeof *kept))) {
        int error_number = errno;
        NEXT(on_exit)(exit_follow, NULL);
        errno = error_number;
    }
    if (!kept)
        return;
    kept_pid = thrown_record_find(object, &kept->thrown) ? SYS(getpid) : 0;
    kept->object = (uint64_t)object;
    kept->handler = handler.return_address;
    kept->stack_pointer = handler.stack_pointer;
    kept->frame_pointer = handler.frame_pointer;
    kept->page_count = 0;
    pages_keep(handler.stack_pointer, FRAME_BYTES);
    pages_keep(handler.frame_pointer - WIRE_PAGE_BYTES, WIRE_PAGE_BYTES);
    pages_keep(kept->object, OBJECT_WORDS * sizeof *object);
    for (size_t i = 0; i < OBJECT_WORDS && is_kept((uint64_t)&object[i] & -(uint64_t)WIRE_PAGE_BYTES); i++)
        pages_keep(object[i], TEXT_BYTES);
}

// A handler that dooms the program does so the first time, and one in a busy loop must cost nothing.
void main_catch_note(const void *object, struct call_site handler)
{
    static uint64_t seen[SEEN_HANDLERS];
    uint64_t *slot = &seen[handler.return_address % SEEN_HANDLERS];
    if (__atomic_load_n(slot, __ATOMIC_RELAXED) == handler.return_address)
        return;
    __atomic_store_n(slot, handler.return_address, __ATOMIC_RELAXED);
    catch_keep(object, handler);
}

bool main_catch_report(int status, struct call_site site)
{
    if (!kept_pid || kept_pid != SYS(gettid))
        return false;
    kept_pid = 0;
    struct wire_error error = {.exit_status = status & 0xff, .fate = WIRE_CAUGHT_BY_MAIN, .exception = (uint64_t)kept};
    return faultline_private_services.error_report(error, site);
}
