// Listens to what a sanitizer prints, and reports each finding once the sanitizer has finished with it.
#include "preload/crash/startup.h"
#include "preload/crash/symbol.h"
#include "preload/hooks/hooks.h"
#include "preload/record/ask.h"
#include "preload/record/lock.h"

#include <string.h>
#include <sys/mman.h>

#define PRINT_HOOK "__sanitizer_on_print"

enum { TEXT_MAX = 1 << 20, FINDINGS_MAX = 100 };

bool sanitizer_wraps_threads;

static struct lock lock;
static uint64_t text_address;
static size_t text_length, finding_start, line_start;
static bool is_in_finding;
static int findings;
static long finding_pid;

// gcc's shared AddressSanitizer refuses to start unless it is the first library.
EXPORT const char *hook_asan_options(void) __asm__("__asan_default_options");
const char *hook_asan_options(void)
{
    return "verify_asan_link_order=0";
}

static bool line_has(const char *line, const char *part)
{
    for (size_t length = strlen(part); *line; line++)
        if (strncmp(line, part, length) == 0)
            return true;
    return false;
}

static void finding_report(struct call_site site)
{
    process_record.sanitizer_findings++;
    if (findings++ < FINDINGS_MAX)
        ask_for_report(&(struct question){.type = WIRE_EVENT_SANITIZER,
                                          .site = site,
                                          .subject = text_address + finding_start,
                                          .number = text_length - finding_start});
    is_in_finding = false;
}

static bool line_starts_finding(const char *line)
{
    return line_has(line, "Sanitizer: ") && (line_has(line, "ERROR: ") || line_has(line, "WARNING: "));
}

// AddressSanitizer goes on after its summary, and ThreadSanitizer draws a rule.
static bool line_ends_finding(const char *line)
{
    if (line_has(line, "SUMMARY: "))
        return line_has(line, " leaked in ") ||
               !(line_has(line, "AddressSanitizer") || line_has(line, "ThreadSanitizer") ||
                 line_has(line, "UndefinedBehaviorSanitizer"));
    return line_has(line, "==ABORTING") || line_has(line, "==================");
}

static void line_take(const char *text, struct call_site site)
{
    const char *line = text + line_start;
    bool is_whole = line_has(line, " runtime error: "); // UBSan's finding is one line
    process_record.sanitizer_is_ending |= line_has(line, "==ABORTING");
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
    if (is_in_finding && text_length < TEXT_MAX - 1)
        line_start = text_length;
    else
        line_start = text_length = 0, is_in_finding = false;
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
    if (!is_in_finding || finding_pid != SYS(getpid))
        return;
    uint64_t mask = lock_take(&lock);
    finding_report((struct call_site){0});
    lock_release(&lock, mask);
}

// A runtime that is linked into the program, as clang's is, calls its own weak definition of the hook, which the
// loader cannot replace. That one is a bare return and padding, so a jump to ours fits in its place.
void sanitizers_listen(void)
{
    static const uint8_t empty[] = {0xc3, 0x66, 0x2e, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0, 0x0f, 0x1f, 0x44, 0, 0};
    sanitizer_wraps_threads = symbol_next("__interceptor_pthread_create");
    const struct link_map *program = module_self();
    while (program->l_prev)
        program = program->l_prev;
    struct symbol hook = symbol_in(program, PRINT_HOOK);
    uint8_t *code = (uint8_t *)hook.address;
    if (hook.size != 1 || hook.address % sizeof empty)
        return;
    for (size_t i = 0; i < sizeof empty; i++)
        if (code[i] != empty[i] && (i == 0 || code[i] != 0xcc))
            return;
    uint64_t page = hook.address & -(uint64_t)PAGE_BYTES, ours = symbol_in(module_self(), PRINT_HOOK).address;
    if (SYS(mprotect, page, PAGE_BYTES, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
        return;
    memcpy(code, (uint8_t[]){0x48, 0xb8}, 2); // movabs $ours, %rax
    memcpy(code + 2, &ours, sizeof ours);
    memcpy(code + 2 + sizeof ours, (uint8_t[]){0xff, 0xe0}, 2); // jmp *%rax
    SYS(mprotect, page, PAGE_BYTES, PROT_READ | PROT_EXEC);
}
