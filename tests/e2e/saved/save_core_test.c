#include "tests/support/harness.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

SUITE(save_core);

#define VAULT "$PROGRAMS/postmortem/vault.cpp"
#define GDB_OPTIONS "-q -nx -batch -iex 'set debuginfod enabled off' "
#define SAVING "FAULTLINE_SAVE_CORE=on FAULTLINE_REPORT_DIR=$PWD/saved LD_PRELOAD=$SHIM "
#define OWN_CORE "To open its core: "
#define OTHER_CORE "To open the core of another such crash: "

static void vault_build(const char *flags)
{
    must("cp " VAULT " . && g++ -g -pthread %s vault.cpp -o vault", flags);
}

static const char *crash(const char *command)
{
    struct outcome outcome = sh("exec env " SAVING "%s", command);
    cr_assert_eq(outcome.status, -SIGSEGV, "%s", outcome.err);
    return outcome.err;
}

static const char *last_line(const char *text)
{
    const char *whole = text_trim(test_arena(), text);
    return strrchr(whole, '\n') ? strrchr(whole, '\n') + 1 : whole;
}

// Runs the command that a report ends with, and then gdb's own.
static const char *debugged(const char *printed, const char *commands)
{
    const char *command = strstr(last_line(printed), ": gdb ");
    cr_assert_not_null(command, "%s", printed);
    return sh("%s " GDB_OPTIONS "%s 2>&1", command + 2, commands).out;
}

static void assert_cores(int count)
{
    cr_assert_eq(atoi(must("find saved -name '*.core' | wc -l")), count); // NOLINT(cert-err34-c): wc prints a number
    cr_assert_str_empty(must("find saved -name '.*'"));
    must("for core in $(find saved -name '*.core'); do test -f ${core%%.core}.json && "
         "test $(stat -c %%a $core) = 600 -a $(stat -c %%s $core) -lt $((64 << 20)) || exit; done");
}

static const char *culprit_place(void)
{
    return format("at vault.cpp:%d\n", line_of("vault.cpp", "@culprit"));
}

Test(save_core, holds_what_the_frames_lead_to_in_a_heap_that_does_not_fit)
{
    vault_build("");
    const char *printed = crash("./vault ballast");
    assert_cores(1);
    // Not every gdb has the printers for a map. Its entry follows the node, and starts with a string of four words.
    const char *shown =
        debugged(printed, "-ex frame "
                          "-ex 'set $entry = (char **)(vault->boxes._M_t._M_impl._M_header._M_parent + 1)' "
                          "-ex 'p *$entry' -ex 'p *(int *)($entry + 4)' "
                          "-ex 'p vault->coins._M_impl._M_start[99999]' "
                          "-ex 'p *vault->chain->next->next->next' -ex 'p vault->shared' "
                          "-ex 'p opened_on' -ex 'p vault->untouched[5000]' -ex 'thread apply all bt'");
    assert_says(shown, culprit_place());
    static const char *const parts[] = {"too long for the string itself\"",
                                        "= 4711\n",
                                        "= 299997",
                                        "{number = 99600,",
                                        "\"shared\"",
                                        "= 19990102",
                                        "= 0 '\\000'",
                                        "(number=41)",
                                        "(number=43)"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_says(shown, parts[i]);
}

Test(save_core, what_it_leaves_out_does_not_pass_for_zeros)
{
    write_file("heap.c", "#include <stdlib.h>\n#include <string.h>\nchar *heap;\nint main(void)\n{\n"
                         "    heap = memset(malloc(100 << 20), 7, 100 << 20);\n    return *(volatile int *)0;\n}\n");
    must("gcc -g heap.c -o heap");
    const char *shown = debugged(crash("./heap"), "-ex 'p heap[50 << 20]' -ex 'p heap[99 << 20]'");
    assert_says(shown, "$1 = 7");
    assert_says(shown, "Cannot access memory");
    assert_never_says(shown, "$2");
}

Test(save_core, honours_dontdump_although_the_report_quotes_it)
{
    vault_build("");
    const char *printed = crash("FAULTLINE_FRAMES=all ./vault");
    assert_says(printed, "OPEN SESAME");
    cr_assert_eq(sh("grep -c 'OPEN SESAME' saved/*.core").status, 1);
    assert_says(debugged(printed, "-ex 'p vault->hidden'"), "Cannot access memory");
}

Test(save_core, an_undumpable_process_gets_none)
{
    vault_build("");
    const char *refusal = "No core was saved: the process is undumpable.";
    assert_says(last_line(crash("./vault undumpable")), refusal);
    assert_says(sh("faultline run --save-core --report-dir saved ./vault undumpable").err, refusal);
    attaching_require();
    // Before glibc 2.34, std::thread crashes in a static program that has only a part of libpthread.
    must("g++ -g -static vault.cpp -o static -Wl,--whole-archive -lpthread -Wl,--no-whole-archive");
    assert_says(sh("faultline why --save-core --report-dir saved ./static undumpable").err, "label_size");
    assert_cores(0);
}

Test(save_core, memory_that_waits_for_the_program_is_not_read)
{
    vault_build("");
    assert_says(last_line(crash("FAULTLINE_VALUES=off ./vault lazy")), OWN_CORE);
}

static const char *user_frames(const char *core)
{
    return must("gdb " GDB_OPTIONS "-ex 'thread apply all bt full' -ex 'p teller' vault %s 2>&1 | "
                "awk '/^#/ {is_ours = / at vault.cpp:/; $1 = \"\"} /^Thread|^$/ {is_ours = 0} is_ours || /^[$]/' | "
                "sed 's/phrase=[^,)]*//; s/phrase@entry=[^,)]*//' | sort",
                core);
}

Test(save_core, gdb_and_faultline_read_it_as_they_read_the_kernels)
{
    machine_require("whole cores in the current folder",
                    "ulimit -c unlimited && grep -qx '[^/|@]*' /proc/sys/kernel/core_pattern");
    static const char *const builds[] = {"-O0", "-O2"};
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        vault_build(builds[i]);
        must("rm -rf saved dump; mkdir dump");
        const char *printed = sh("ulimit -c unlimited; export " SAVING "; cd dump; exec ../vault").err;
        must("test -f $(jq -r '.notes[]' saved/*.json | sed -n 's/^The kernel.s core goes to //p' | grep . || echo "
             "none)");
        const char *ours = user_frames("saved/*.core");
        assert_says(ours, "main (");
        cr_assert_str_eq(ours, user_frames("dump/*"));
        assert_says(debugged(printed, "-ex frame"), culprit_place());
        const char *again = must("cd dump; faultline core ../saved/*.core | grep .");
        cr_assert_str_eq(again, must("faultline show saved/*.json | grep . | sed '/^Note: The kernel/,$d'"));
    }
}

Test(save_core, every_thread_has_its_own_variables)
{
    vault_build("");
    const char *shown = debugged(crash("./vault"), "-ex 'p teller' -ex 'tfaas p room[99999] + 1000 * teller'");
    machine_require("a gdb that reads threads' variables", format("test %d = 1", text_contains(shown, "libthread_db")));
    static const char *const parts[] = {" = 77\n", " = 41041\n", " = 42042\n", " = 43043\n"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_says(shown, parts[i]);
}

Test(save_core, a_stack_overflow_keeps_its_whole_stack)
{
    must("gcc -g -pthread $PROGRAMS/postmortem/ledger.c -o ledger");
    assert_says(debugged(crash("FAULTLINE_DEADLINE=60 ./ledger overflow"), "-ex 'set backtrace limit 3' -ex bt"),
                "#2 ");
    assert_says(must("faultline core saved/*.core"), "  main ");
}

Test(save_core, is_kept_once_for_each_cause_and_build)
{
    vault_build("");
    must("for i in $(seq 6); do " SAVING "./vault 2>printed$i & done; wait");
    assert_cores(1);
    cr_assert_str_eq(must("cat printed* | grep -c '^" OWN_CORE "'; cat printed* | grep -c '^" OTHER_CORE "'"),
                     "1\n5\n");
    const char *first = must("ls saved/*.core");
    vault_build("-O1");
    assert_says(debugged(crash("./vault"), "-ex frame"), culprit_place());
    assert_cores(1);
    cr_assert_str_neq(must("ls saved/*.core"), first);

    must("rm saved/*.core");
    assert_says(last_line(crash("FAULTLINE_MAX_REPORTS=1 ./vault")), OWN_CORE);
    assert_cores(1);
}

Test(save_core, one_whose_files_have_changed_or_gone_gives_way)
{
    write_file("relay.c", "int relay(int (*to)(void))\n{\n    return to() + 1;\n}\n");
    write_file("app.c", "int relay(int (*)(void));\nint fault(void)\n{\n    return *(volatile int *)0;\n}\n"
                        "int main(void)\n{\n    return relay(fault);\n}\n");
    must("gcc -g -shared -fPIC relay.c -o relay.so && gcc -g app.c $PWD/relay.so -o first && cp first second");
    assert_never_says(crash("./first"), "may be others");
    must("gcc -g -O2 -shared -fPIC relay.c -o relay.so");
    assert_says(must("faultline show saved/*.json"), "those here may be others");
    assert_says(debugged(crash("./first"), "-ex bt"), " main ");
    assert_says(crash("./second"), OTHER_CORE);
    must("rm first");
    assert_says(crash("./second"), OWN_CORE);
    assert_cores(1);
}

Test(save_core, holds_a_private_mapping_of_a_deleted_file)
{
    write_file("app.c",
               "#include <fcntl.h>\n#include <sys/mman.h>\n#include <unistd.h>\nchar *text;\nint main(void)\n{\n"
               "    text = mmap(0, 9, PROT_READ, MAP_PRIVATE, open(\"data\", O_RDONLY), 0);\n"
               "    return unlink(\"data\") + *(volatile int *)0;\n}\n");
    must("gcc -g app.c -o app && printf stored >data");
    assert_says(debugged(crash("./app"), "-ex 'p text'"), "\"stored\"");
}

Test(save_core, gdb_gets_past_a_handler_that_aborts_on_its_own_stack)
{
    write_file("app.c",
               "#include <signal.h>\n#include <stdlib.h>\nvoid give_up(int number) { abort(); }\n"
               "int main(void)\n{\n    sigaltstack(&(stack_t){malloc(1 << 18), 0, 1 << 18}, 0);\n"
               "    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = give_up, .sa_flags = SA_ONSTACK}, 0);\n"
               "    return *(volatile int *)0;\n}\n");
    must("gcc -g app.c -o app");
    assert_says(debugged(sh("exec env " SAVING "./app").err, "-ex frame"), " main () at app.c:8\n");
}

Test(save_core, a_stripped_programs_is_found_with_its_debug_info)
{
    vault_build("");
    must("mkdir debug && cp vault debug && strip vault");
    crash("./vault");
    assert_says(must("faultline show --debug-dir debug saved/*.json"), OWN_CORE);
}

Test(save_core, no_note_promises_a_core_that_the_kernel_cannot_write)
{
    machine_require("cores that are named core",
                    "ulimit -c unlimited && grep -qx core /proc/sys/kernel/core_pattern && "
                    "grep -qx 0 /proc/sys/kernel/core_uses_pid");
    must("gcc -g $PROGRAMS/demo/shop.c -o shop");
    static const char *const obstacles[] = {"ulimit -c 0", "ulimit -Sf 0", "rm -f core; mkdir core"};
    for (size_t i = 0; i < COUNT_OF(obstacles); i++)
        assert_never_says(sh("ulimit -c unlimited; %s; exec faultline-exec ./shop", obstacles[i]).err, "kernel");
    assert_says(sh("rmdir core; ulimit -c unlimited; exec faultline why ./shop").err, "The kernel's core goes to /");
}

Test(save_core, is_off_by_default_and_never_exported)
{
    vault_build("");
    sh("faultline run --report-dir saved ./vault");
    assert_cores(0);
    crash("./vault");
    for (const char *const *service = (const char *const[]){"sentry", "otlp", NULL}; *service; service++)
        must("faultline export --program-text --format %s --output out saved", *service);
    cr_assert_str_empty(must("grep -rlE 'gdb |[.]core|ELF' out saved/*.json || true"));
    cr_assert_str_eq(must("find out -type f ! -name '.*' | wc -l"), "4\n");
}

Test(save_core, show_and_triage_find_it_in_a_folder_that_has_moved)
{
    vault_build("");
    crash("./vault");
    must("mv saved \"the job's files\"");
    assert_says(debugged(must("faultline show the*/*.json"), "-ex frame"), culprit_place());
    assert_says(sh("faultline triage .").out, OWN_CORE "gdb ");
    must("rm the*/*.core");
    assert_never_says(must("faultline show the*/*.json"), "gdb");
}

Test(save_core, run_and_why_end_with_the_command)
{
    vault_build("");
    static const char *const commands[] = {"run ./vault", "run ./vault handled", "why ./vault",
                                           "why --tries 3 ./vault"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        must("rm -rf saved");
        const char *printed = sh("FAULTLINE_SAVE_CORE=1 FAULTLINE_REPORT_DIR=saved exec faultline %s", commands[i]).err;
        const char *tried = strstr(printed, "\nfaultline why: it failed");
        printed = tried ? arena_strndup(test_arena(), printed, (size_t)(tried - printed)) : printed;
        assert_says(debugged(printed, "-ex frame"), culprit_place());
        assert_cores(1);
    }
}

Test(save_core, why_saves_one_of_a_static_program)
{
    attaching_require();
    vault_build("-static");
    const char *printed = sh("exec faultline why --save-core --report-dir saved ./vault").err;
    assert_says(debugged(printed, "-ex frame -ex 'p *vault->chain'"), "{number = 99900,");
    assert_cores(1);
}

Test(save_core, with_no_report_dir_it_goes_to_the_private_folder)
{
    vault_build("");
    assert_says(last_line(sh("XDG_STATE_HOME=$PWD/saved exec faultline run --save-core ./vault").err),
                "/saved/faultline/");
    assert_cores(1);
}

Test(save_core, run_saves_it_for_another_user)
{
    machine_require("root", "setpriv --reuid=65534 true");
    vault_build("");
    const char *printed = sh("cp -r $BUILD/bin $BUILD/lib . && chmod -R a+rX . && exec bin/faultline run --save-core "
                             "--report-dir saved setpriv --reuid=65534 --regid=65534 --clear-groups ./vault")
                              .err;
    assert_says(debugged(printed, "-ex frame"), culprit_place());
    assert_cores(1);
}

Test(save_core, a_full_disk_leaves_no_part_and_keeps_the_report)
{
    machine_require("mount namespaces", "unshare -rm mount -t tmpfs none /mnt");
    vault_build("");
    static const char *const ways[] = {SAVING, "faultline run --save-core --report-dir saved"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        struct outcome outcome = sh("mkdir -p saved; unshare -rm sh -c 'mount -t tmpfs -o size=1200k none saved; "
                                    "%s ./vault; ls -A saved'",
                                    ways[i]);
        assert_says(outcome.err, "vault->till is NULL");
        assert_says(outcome.err, "saved: No space left on device.");
        cr_assert(text_ends(outcome.out, ".json\n") && strchr(outcome.out, '\n')[1] == '\0', "%s", outcome.out);
    }
    assert_says(sh("ulimit -f 100; exec env " SAVING "./vault").err, "File too large");
    assert_cores(0);
}
