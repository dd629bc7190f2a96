#include "core/diagnose/diagnose.h"
#include "core/logparse/log.h"
#include "tests/support/harness.h"

#include <signal.h>
#include <string.h>

SUITE(log);

static const char ASAN[] =
    "==41==ERROR: AddressSanitizer: heap-use-after-free on address 0x602 at pc 0x1 bp 0x2 sp 0x3\n"
    "READ of size 4 at 0x602 thread T0\n"
    "    #0 0x55d in shop::total(int, char) /src/my shop/cart.cpp:12:9\n"
    "    #1 0x7f1 in __libc_start_main (/lib/libc.so.6+0x27304) (BuildId: 93ac61ec)\n"
    "\n"
    "freed by thread T0 here:\n"
    "    #0 0x55e in drop /src/cart.cpp:7\n"
    "\n"
    "SUMMARY: AddressSanitizer: heap-use-after-free\n";
static const char VALGRIND[] = "==7== Process terminating with default action of signal 11 (SIGSEGV)\n"
                               "==7==  Access not within mapped region at address 0x18\n"
                               "==7==    at 0x109204: total (cart.c:19)\n"
                               "==7==    by 0x48: ??? (in /lib/libz.so.1)\n"
                               "==7== \n";
static const char KERNEL[] =
    "[12.5] shop[900]: segfault at 8 ip 000055d0c0001139 sp 00007ffc0 error 6 in shop[55d0c0001000+1000]\n";
static const char ARM_KERNEL[] =
    "[16.52] u[161]: unhandled exception: IABT (lower EL), ESR 0x0000000082000004, level 0 translation fault in "
    "u[aaaab59c0000+1000]\n"
    "[16.52] CPU: 1 PID: 161 Comm: u Not tainted 6.1.0-59-arm64 #1  Debian 6.1.195-1\n"
    "[16.52] Hardware name: linux,dummy-virt (DT)\n"
    "[16.52] pstate: 80001800 (Nzcv daif -PAN -UAO -TCO -DIT +SSBS BTYPE=-c)\n"
    "[16.52] pc : 0000000000000000\n"
    "[16.52] lr : 0000aaaab59c0724\n";

static void report_keep(struct report *report, bool includes_line, void *reports)
{
    (void)includes_line;
    VECTOR_PUSH(test_arena(), (struct reports *)reports, report);
}

// Each line comes between the two, as a CI runner leaves it.
static struct reports parsed(const char *log, const char *prefix, const char *ending)
{
    struct reports reports = {0};
    struct log_parser *parser = log_parser_create(test_arena(), true, report_keep, &reports);
    struct strings lines = strings_split(test_arena(), log, '\n');
    for (size_t i = 0; i + 1 < lines.count; i++) {
        const char *line = format("%s%s%s", prefix, lines.items[i], ending);
        log_parser_feed(parser, line, strlen(line));
    }
    log_parser_flush(parser);
    return reports;
}

Test(log, a_sanitizers_trace_is_read_whatever_surrounds_its_lines)
{
    const char *forms[][2] = {{"", "\n"}, {"2026-01-02T03:04:05.678Z ", "\r\n"}, {"\033[1m\033[31m", "\033[0m\n"}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        struct reports reports = parsed(ASAN, forms[i][0], forms[i][1]);
        cr_assert_eq(reports.count, 1);
        const struct report *report = reports.items[0];
        const struct frame *frames = report_frames(report)->items;
        cr_assert(report->seen.announcement.what == ANNOUNCED_CHECK && report->tool == TOOL_SANITIZER &&
                  report->process.pid == 41);
        cr_assert_str_eq(frames[0].file, "/src/my shop/cart.cpp");
        cr_assert(frames[0].line == 12 && frames[0].column == 9 && frames[1].offset == 0x27304);
        cr_assert_str_eq(frames[1].build_id, "93ac61ec");
        cr_assert_eq(report_origin(report, ROLE_FREED)->frames.items[0].line, 7);
        cr_assert_eq(report->notes.count, 0);
    }
}

Test(log, traces_of_several_tools_follow_each_other)
{
    struct reports reports = parsed(format("make: all\n%sok\n%s%s", VALGRIND, KERNEL, ASAN), "", "\n");
    cr_assert_eq(reports.count, 3);
    const struct observations *valgrind = &reports.items[0]->seen, *kernel = &reports.items[1]->seen;
    cr_assert(valgrind->signal.number == SIGSEGV && valgrind->fault.address == 0x18);
    cr_assert_str_eq(report_frames(reports.items[0])->items[1].module, "/lib/libz.so.1");
    cr_assert(kernel->fault.address == 8 && kernel->fault.access == ACCESS_WRITE &&
              reports.items[1]->process.pid == 900);
}

Test(log, an_arm_kernel_gives_the_caller_of_a_null_pointer)
{
    struct reports reports = parsed(ARM_KERNEL, "", "\n");
    cr_assert_eq(reports.count, 1);
    diagnose(reports.items[0]);
    cr_assert(reports.items[0]->kind == KIND_NULL_CALL && !reports.items[0]->signal);
    const struct frames *frames = report_frames(reports.items[0]);
    cr_assert(frames->count == 2 && !frames->items[0].module && frames->items[1].offset == 0x723);
    // Without the registers, it says nothing of a place.
    cr_assert_eq(parsed(arena_strndup(test_arena(), ARM_KERNEL, strcspn(ARM_KERNEL, "\n") + 1), "", "\n").count, 0);
}

Test(log, a_trace_that_breaks_off_says_so)
{
    struct reports reports =
        parsed(arena_strndup(test_arena(), ASAN, (size_t)(strstr(ASAN, "freed by") - ASAN)), "", "\n");
    cr_assert(reports.count == 1 && reports.items[0]->notes.count == 1);
}

Test(log, talk_about_crashes_is_no_trace)
{
    cr_assert_eq(
        parsed("#1 reason for a segfault at night\nmain.go:3: runtime error: oops\n==1== HEAP SUMMARY:\n", "", "\n")
            .count,
        0);
}

Test(log, the_cue_finder_misses_no_first_line)
{
    const char *logs[] = {ASAN, VALGRIND, KERNEL, ARM_KERNEL};
    for (size_t shift = 0; shift < 100; shift++) {
        for (size_t i = 0; i < COUNT_OF(logs); i++) {
            const char *text = format("%*s\n%s%*s", (int)shift, "", logs[i], LOG_CUE_PADDING, "");
            const char *start = text + shift + 1, *cue = log_find_cue(text, start + strlen(logs[i]));
            cr_assert(cue < strchr(start, '\n'), "log %zu after %zu bytes", i, shift);
        }
    }
}
