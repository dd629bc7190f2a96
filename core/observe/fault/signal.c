#include "core/observe/fault/signal.h"

#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/signals.h"
#include "core/base/text.h"

#include <inttypes.h>
#include <unistd.h>

static const char *signal_code_name(struct arena *arena, int number, int code)
{
    static const struct {
        int number;
        const char *names;
    } codes[] = {
        {SIGSEGV, "SEGV_MAPERR SEGV_ACCERR SEGV_BNDERR SEGV_PKUERR"},
        {SIGBUS, "BUS_ADRALN BUS_ADRERR BUS_OBJERR BUS_MCEERR_AR BUS_MCEERR_AO"},
        {SIGILL, "ILL_ILLOPC ILL_ILLOPN ILL_ILLADR ILL_ILLTRP ILL_PRVOPC ILL_PRVREG ILL_COPROC ILL_BADSTK"},
        {SIGFPE, "FPE_INTDIV FPE_INTOVF FPE_FLTDIV FPE_FLTOVF FPE_FLTUND FPE_FLTRES FPE_FLTINV FPE_FLTSUB"},
        {SIGTRAP, "TRAP_BRKPT TRAP_TRACE TRAP_BRANCH TRAP_HWBKPT"},
        {SIGSYS, "SYS_SECCOMP SYS_USER_DISPATCH"},
    };
    if (code == SI_KERNEL)
        return "SI_KERNEL";
    const char *names = code <= 0 ? "SI_USER SI_QUEUE SI_TIMER SI_MESGQ SI_ASYNCIO SI_SIGIO SI_TKILL" : "";
    for (size_t i = 0; i < COUNT_OF(codes) && code > 0; i++)
        if (codes[i].number == number)
            names = codes[i].names;
    struct strings list = strings_split(arena, names, ' ');
    size_t index = code <= 0 ? 0 - (size_t)code : (size_t)code - 1;
    return *names && index < list.count ? list.items[index] : arena_printf(arena, "%d", code);
}

static const char *sender_name(struct arena *arena, int pid)
{
    // /proc may belong to another PID namespace, where the number means another process.
    struct buffer name = buffer_in(arena);
    struct error ignored;
    if (!text_equal(path_real(arena, "/proc/self"), arena_printf(arena, "/proc/%d", getpid())) ||
        !file_read(arena_printf(arena, "/proc/%d/comm", pid), PAGE_BYTES, &name, &ignored))
        return NULL;
    return text_trim(arena, name.text);
}

void signal_describe(struct examination *examination)
{
    struct report *report = examination->report;
    const siginfo_t *info = &examination->target->signal;
    struct seen_signal *seen = &report->seen.signal;
    *seen = (struct seen_signal){report->witness, signal_name(report->arena, info->si_signo), info->si_signo,
                                 info->si_code, .sender = info->si_code > 0 ? SENDER_KERNEL : SENDER_ITSELF};
    report->signal = ARENA_NEW(report->arena, struct report_signal);
    report->signal->name = seen->name;
    report->signal->code = signal_code_name(report->arena, info->si_signo, info->si_code);
    if (signal_is_fault(info) && info->si_code != SI_KERNEL)
        report->signal->address = arena_printf(report->arena, "0x%" PRIx64, (uint64_t)info->si_addr);
    if (info->si_signo == SIGSYS && info->si_code > 0) {
        const char *name = system_call_name(info->si_syscall);
        seen->refused_call = name ? name : arena_printf(report->arena, "number %d", info->si_syscall);
    }
    if ((info->si_code == SI_USER || info->si_code == SI_QUEUE || info->si_code == SI_TKILL) &&
        info->si_pid != examination->target->pid) {
        seen->sender = SENDER_OTHER;
        seen->sender_pid = info->si_pid;
        seen->sender_name = examination->target->is_live ? sender_name(report->arena, info->si_pid) : NULL;
    }
}
