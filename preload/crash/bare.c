#include "preload/crash/bare.h"

#include "preload/crash/module.h"
#include "preload/crash/notice.h"
#include "preload/crash/output.h"

#include <limits.h>

static const char *signal_name(int number)
{
    static const char names[][8] = {
        [SIGSEGV] = "SIGSEGV", [SIGBUS] = "SIGBUS",   [SIGILL] = "SIGILL", [SIGFPE] = "SIGFPE",
        [SIGABRT] = "SIGABRT", [SIGTRAP] = "SIGTRAP", [SIGSYS] = "SIGSYS"};
    return names[number];
}

static void place_add(struct line *line, uint64_t instruction)
{
    const struct link_map *module = module_at((const void *)instruction);
    if (!module) {
        line_add(line, "0x");
        line_add_number(line, instruction, 16, 1);
        return;
    }
    char executable[PATH_MAX] = "";
    if (module->l_name[0])
        line_add_printable(line, module->l_name);
    // qemu-user gives the program only for the first, and the kernel only for the second once main has ended.
    else if (SYS_READLINK("/proc/self/exe", executable, sizeof executable - 1) > 0 ||
             SYS_READLINK("/proc/thread-self/exe", executable, sizeof executable - 1) > 0)
        line_add_printable(line, executable);
    else
        line_add_printable(line, (const char *)process_record.arguments);
    line_add(line, "+0x");
    line_add_number(line, instruction - module->l_addr, 16, 1);
    struct note build_id = module_note(module, "GNU", NT_GNU_BUILD_ID);
    line_add(line, build_id.size ? " build-id " : "");
    for (size_t i = 0; i < build_id.size; i++)
        line_add_number(line, build_id.bytes[i], 16, 2);
}

void bare_lines_print(const siginfo_t *info, uint64_t instruction, const char *reason)
{
    char text[PATH_MAX + 512];
    struct line line = LINE_IN(text);
    line_add(&line, "faultline: pid ");
    line_add_number(&line, (uint64_t)SYS(getpid), 10, 1);
    line_add(&line, " crashed: ");
    line_add(&line, signal_name(info->si_signo));
    if (info->si_code > 0 && info->si_code != SI_KERNEL) {
        line_add(&line, " at 0x");
        line_add_number(&line, (uint64_t)info->si_addr, 16, 1);
    }
    line_add(&line, "\nfaultline: in ");
    place_add(&line, instruction);
    line_add(&line, "\nfaultline: ");
    line_add(&line, reason);
    line_add(&line, "; `faultline annotate` resolves these lines\n");
    output_write(text, line.length);
}

static void death_tell(enum notice_type type, int signal)
{
    if (!is_under_run())
        return;
    struct wire_notice notice;
    notice_start(&notice, type);
    notice.status = signal;
    line_add(&LINE_IN(notice.text), notice_own_name());
    notice_send(&notice);
}

void bare_tell_run(int signal)
{
    death_tell(NOTICE_LOST, signal);
}

void bare_explain_to_run(int signal)
{
    death_tell(NOTICE_EXPLAINED, signal);
}
