#include "tests/support/harness.h"

#include "core/report/json.h"

#include <arpa/inet.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

SUITE(stripped);

// Leaves the unstripped program in full/, the stripped one here, and its debug file in debug/.
static void release_build(const char *compile)
{
    must("mkdir -p full debug && %s -g -O2 -pthread -o full/app && objcopy --only-keep-debug full/app debug/app.debug "
         "&& strip full/app -o app",
         compile);
}

static void ledger_release(void)
{
    release_build("gcc $PROGRAMS/postmortem/ledger.c");
}

// Leaves the stripped program's report in saved.json, and returns that of the same crash with debug info.
static const struct report *crash_twice(const char *mode)
{
    const struct report *live = shimmed("full/app %s", mode).report, *bare = shimmed("./app %s", mode).report;
    cr_assert(live && live->culprit->file && bare && !bare->culprit->file && bare->culprit->build_id);
    must("mv reports/*.json saved.json");
    return live;
}

static const struct report *shown(const char *flags)
{
    const char *text = must("faultline show --format json %s saved.json", flags);
    return report_parse(test_arena(), text, strlen(text), &(struct error){0});
}

static const char *user_frames(const struct report *report)
{
    const char *text = "";
    FOR_EACH (frame, report_frames(report))
        if (frame->user)
            text = format("%s%s:%d%s ", text, frame->function, frame->line, frame->inlined ? "(inlined)" : "");
    return text;
}

static void assert_resolves(const char *flags, const struct report *live)
{
    const struct report *report = shown(flags);
    cr_assert_str_eq(user_frames(report), user_frames(live), "%s\nnot %s", user_frames(report), user_frames(live));
    cr_assert(frame_same_place(report->culprit, live->culprit), "%s: line %d", report_kind_word(live),
              report->culprit->line);
    cr_assert_str_eq(report->fingerprint, live->fingerprint, "%s", report_kind_word(live));
    cr_assert_eq(report->notes.count, 0, "%s", report->notes.count ? report->notes.items[0].text : "");
}

Test(stripped, resolves_later_to_the_live_frames_and_fingerprint)
{
    const char *modes[] = {"chain", "assert", "overflow", DIVISION_TRAPS ? "divide" : "literal", "thread", "sort"};
    ledger_release();
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        assert_resolves("--debug-dir debug", crash_twice(modes[i]));
    assert_says(user_frames(shown("--debug-dir debug")), "discount_of:28(inlined) balance_of:33 ");
}

Test(stripped, resolves_where_an_exception_was_thrown)
{
    release_build("g++ $PROGRAMS/postmortem/parser.cpp");
    assert_resolves("--debug-dir debug", crash_twice(""));
}

Test(stripped, a_hang_resolves_to_the_live_fingerprint)
{
    ledger_release();
    const char *attach = "%s wait >ready & read -r <ready; until grep -q '^State:.S' /proc/$!/status; do :; done; "
                         "faultline attach --format json $! >saved.json; kill $!";
    must("mkfifo ready; %s", text_replace(test_arena(), attach, "%s", "full/app"));
    const struct report *live = shown("");
    must("%s", text_replace(test_arena(), attach, "%s", "./app"));
    assert_resolves("--debug-dir debug", live);
}

Test(stripped, needs_no_program_and_takes_any_layout_of_debug_files)
{
    ledger_release();
    const struct report *live = crash_twice("chain");
    const char *id = live->culprit->build_id;
    must("mkdir -p shipped ids/.build-id/%.2s; mv app shipped; cp debug/app.debug ids/.build-id/%.2s/%s.debug", id, id,
         id + 2);
    assert_resolves("--debug-dir debug", live);
    assert_resolves("--debug-dir full", live);
    assert_resolves("--debug-dir ids", live);
    assert_resolves("--debug-dir shipped --debug-dir debug", live);
}

Test(stripped, finds_the_file_that_dwz_shares_between_programs)
{
    ledger_release();
    const struct report *live = crash_twice("chain");
    must("rm -r full; cp debug/app.debug twin; dwz -m debug/shared.debug -M /installed/shared.debug debug/app.debug "
         "twin");
    assert_resolves("--debug-dir debug", live);
}

Test(stripped, never_uses_the_debug_file_of_another_build)
{
    ledger_release();
    crash_twice("chain");
    release_build("gcc -fno-omit-frame-pointer $PROGRAMS/postmortem/ledger.c");
    const struct report *report = shown("--debug-dir debug --debug-dir full");
    cr_assert_null(report->culprit->file);
    assert_says(report->notes.items[report->notes.count - 1].text, report->culprit->build_id);
    cr_assert_str_eq(report->fingerprint, shown("")->fingerprint);
}

Test(stripped, classifies_afresh)
{
    ledger_release();
    crash_twice("chain");
    write_file("faultline.conf", "[frames]\nframework-function = discount_of\n");
    cr_assert_str_eq(shown("--debug-dir debug")->culprit->function, "balance_of");
}

Test(stripped, triage_groups_stripped_and_full_reports_of_one_bug)
{
    ledger_release();
    const struct report *live = crash_twice("chain");
    must("mkdir all; mv saved.json all; FAULTLINE_REPORT_DIR=all faultline-exec full/app thread; true");
    const char *groups = "| jq -r '.groups[] | \"\\(.count) \\(.fingerprint)\"'";
    assert_never_says(must("faultline triage --format json all %s", groups), "2 ");
    cr_assert_str_eq(must("faultline triage --format json --debug-dir debug all %s", groups),
                     format("2 %s\n", live->fingerprint));
}

Test(stripped, hidden_frames_get_lines_on_request)
{
    write_file("each.c", "int each(int (*visit)(void))\n{\n    return visit() + 1;\n}\n");
    write_file("main.c", "int each(int (*)(void));\nint *nowhere;\nint visit(void) { return *nowhere; }\n"
                         "int main(void) { return each(visit); }\n");
    must("mkdir vendor; gcc -g -shared -fPIC each.c -o vendor/libeach.so && "
         "gcc -g main.c -o app -Lvendor -leach -Wl,-rpath,$PWD/vendor");
    write_file("faultline.conf", "[frames]\nframework = vendor/\n");
    const struct report *live = shimmed("./app").report;
    assert_never_says(must("mv reports/*.json saved.json; cat saved.json"), "each.c");
    assert_says(must("faultline show --frames all saved.json"), "each.c:3");
    cr_assert_str_eq(shown("--frames all")->fingerprint, live->fingerprint);
}

// It listens on loopback, and never answers.
static int listener_open(int *port)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    cr_assert(listener >= 0 && bind(listener, (struct sockaddr *)&address, size) == 0 && listen(listener, 8) == 0 &&
              getsockname(listener, (struct sockaddr *)&address, &size) == 0);
    *port = ntohs(address.sin_port);
    setenv("no_proxy", "127.0.0.1", 1);
    return listener;
}

Test(stripped, debuginfod_is_asked_only_on_request)
{
    ledger_release();
    const struct report *live = crash_twice("chain");
    int port;
    close(listener_open(&port));
    write_file("session", "LD_PRELOAD=./loopback.so debuginfod -v -d index.sqlite -p $1 -F debug 2>server.log &\n"
                          "trap 'kill $!; wait' EXIT\n"
                          "url=http://127.0.0.1:$1\n"
                          "for _ in $(seq 600); do\n"
                          "    curl -sf -o /dev/null $url/buildid/$2/debuginfo && break\n"
                          "    sleep 0.1\n"
                          "done\n"
                          "export DEBUGINFOD_URLS=$url\n"
                          "faultline-exec ./app chain 2>unasked.txt\n"
                          "faultline show --frames all saved.json >>unasked.txt\n"
                          "faultline triage --debug-dir reports saved.json >>unasked.txt\n"
                          "faultline doctor ./app >>unasked.txt\n"
                          "cp server.log unasked.log\n"
                          "faultline show --format json --debuginfod $url saved.json >asked.json\n");
    must("gcc -shared -fPIC $PROGRAMS/postmortem/loopback.c -o loopback.so");
    must("bash session %d %s", port, live->culprit->build_id);
    assert_never_says(read_file("unasked.txt"), "ledger.c");
    assert_never_says(read_file("unasked.log"), "UA:elfutils");
    assert_says(read_file("server.log"), "UA:elfutils");
    must("mv asked.json saved.json");
    assert_resolves("", live);
}

Test(stripped, a_silent_server_is_given_up_at_the_deadline)
{
    ledger_release();
    crash_twice("chain");
    int port, listener = listener_open(&port);
    struct pollfd caller = {listener, POLLIN, 0};
    // A crashing program waits for no server, even one that the settings name.
    sh("DEBUGINFOD_URLS=http://127.0.0.1:%d FAULTLINE_DEBUGINFOD=http://127.0.0.1:%d faultline-exec ./app chain", port,
       port);
    cr_assert_eq(poll(&caller, 1, 0), 0);
    struct outcome outcome = sh("faultline show --deadline 1 --debuginfod http://127.0.0.1:%d saved.json", port);
    cr_assert_eq(poll(&caller, 1, 0), 1);
    cr_assert_eq(outcome.status, 0);
    assert_says(outcome.err, "did not answer within 1 s");
    assert_says(outcome.out, "null pointer read");
    close(listener);
    assert_says(sh("rm -rf .cache; faultline show --debuginfod http://127.0.0.1:%d saved.json", port).err,
                "could not be asked");
}
