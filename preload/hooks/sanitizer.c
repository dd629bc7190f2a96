// Listens to what a sanitizer prints, and reports each finding once the sanitizer has finished with it.
#include "preload/crash/bare.h"
#include "preload/crash/startup.h"
#include "preload/crash/symbol.h"
#include "preload/hooks/hooks.h"
#include "preload/record/ask.h"
#include "preload/record/lock.h"

#include <sys/auxv.h>
#include <sys/mman.h>

#define PRINT_HOOK "__sanitizer_on_print"

enum { TEXT_MAX = 1 << 20, FINDINGS_MAX = 100 };

static struct lock lock;
static uint64_t text_address;
static size_t text_length, finding_start, line_start;
static bool is_in_finding;
static int findings;
static long finding_pid;

static void finding_report(struct call_site site)
{
    process_record.sanitizer_findings++;
    struct question question = {.type = WIRE_EVENT_SANITIZER,
                                .site = site,
                                .subject = text_address + finding_start,
                                .number = text_length - finding_start};
    if (findings++ < FINDINGS_MAX && !ask_for_report(&question))
        bare_tell_run(0);
    is_in_finding = false;
}

static bool line_starts_finding(const char *line)
{
    return text_past(line, "Sanitizer: ") && (text_past(line, "ERROR: ") || text_past(line, "WARNING: "));
}

// AddressSanitizer goes on after its summary, and ThreadSanitizer draws a rule.
static bool line_ends_finding(const char *line)
{
    if (text_past(line, "SUMMARY: "))
        return text_past(line, " leaked in ") ||
               !(text_past(line, "AddressSanitizer") || text_past(line, "ThreadSanitizer") ||
                 text_past(line, "UndefinedBehaviorSanitizer"));
    return text_past(line, "==ABORTING") || text_past(line, "==================");
}

static void line_take(const char *text, struct call_site site)
{
    const char *line = text + line_start;
    bool is_whole = text_past(line, " runtime error: "); // UBSan's finding is one line
    process_record.sanitizer_is_ending |= text_past(line, "==ABORTING") != NULL;
    if (is_in_finding && finding_pid != SYS(getpid)) // the parent will report it
        is_in_finding = false;
    if (is_in_finding &&
        (is_whole || line_starts_finding(line) || line_ends_finding(line) || text_length == TEXT_MAX - 1))
        finding_report(site);
    if (is_whole || line_starts_finding(line)) {
        finding_start = line_start;
        finding_pid = SYS(getpid);
        is_in_finding = true;
    }
    if (is_whole)
        finding_report(site);
    if (!is_in_finding || text_length >= TEXT_MAX - 1) {
        text_length = 0;
        is_in_finding = false;
    }
    line_start = text_length;
}

EXPORT void hook_on_print(const char *piece) __asm__(PRINT_HOOK);
void hook_on_print(const char *piece)
{
    char *text = startup.enabled ? sys_map_once(&text_address, TEXT_MAX) : NULL;
    if (!text)
        return;
    uint64_t mask = lock_take(&lock);
    for (; *piece; piece++) {
        if (text_length < TEXT_MAX - 2 || *piece == '\n')
            text[text_length++] = *piece;
        text[text_length] = '\0';
        if (*piece == '\n')
            line_take(text, CALL_SITE);
    }
    lock_release(&lock, mask);
}

// With halt_on_error=0 nothing marks the end of the last finding.
__attribute__((destructor)) static void last_finding_report(void)
{
    if (!is_in_finding || !startup.enabled || finding_pid != SYS(getpid))
        return;
    uint64_t mask = lock_take(&lock);
    finding_report((struct call_site){0});
    lock_release(&lock, mask);
}

// A runtime that is linked into the program, as clang's is, calls its own weak definition of the hook, which the
// loader cannot replace. That one is empty, so a jump to ours fits in its place.
void sanitizers_listen(void)
{
    struct symbol hook = symbol_in(module_program(), PRINT_HOOK);
    if (!function_is_empty(hook.address, hook.size))
        return;
    uint64_t page_size = sys_page_size(), page = (hook.address + hook.size - 1) & -page_size;
    if (SYS(mprotect, page, page_size, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
        return;
    empty_function_redirect(hook.address, hook.size, symbol_in(module_self(), PRINT_HOOK).address, getauxval(AT_PHDR));
    SYS(mprotect, page, page_size, PROT_READ | PROT_EXEC);
}
