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

static struct lock lock;
static uint64_t text_address;
static size_t text_length, line_start;
static bool is_in_finding, has_summary;
static int findings;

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
        ask_for_report(&(struct question){
            .type = WIRE_EVENT_SANITIZER, .site = site, .subject = text_address, .number = text_length});
    is_in_finding = has_summary = false;
}

// Returns whether this line is the last of a finding.
static bool line_ends_finding(const char *line)
{
    if (!is_in_finding) {
        is_in_finding = line_has(line, "Sanitizer: ") && (line_has(line, "ERROR: ") || line_has(line, "WARNING: "));
        return line_has(line, " runtime error: "); // UBSan's is one line
    }
    if (line_has(line, "SUMMARY: ")) {
        has_summary = true;
        return line_has(line, " leaked in ");
    }
    return line_has(line, "ABORTING") || (has_summary && line_has(line, "=================="));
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
        if (*piece != '\n')
            continue;
        if (line_ends_finding(text + line_start) || text_length == TEXT_MAX - 1)
            finding_report(CALL_SITE);
        line_start = text_length = is_in_finding ? text_length : 0;
    }
    lock_release(&lock, mask);
}

// With halt_on_error=0 nothing marks the end of the last finding.
__attribute__((destructor)) static void last_finding_report(void)
{
    if (!is_in_finding)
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
    memcpy(code, "\x48\xb8", 2); // movabs $ours, %rax
    memcpy(code + 2, &ours, sizeof ours);
    memcpy(code + 2 + sizeof ours, "\xff\xe0", 2); // jmp *%rax
    SYS(mprotect, page, PAGE_BYTES, PROT_READ | PROT_EXEC);
}
