// Causes outside the program that take more than a case to set up: the loader's errors, a broken pipe, a full disk, and
// lack of memory.
#include "tests/support/harness.h"

#include <stdlib.h>

SUITE(surroundings);

// The constructors leave a file behind if anything of the program's is run.
static void grid_build(const char *link_flags)
{
    write_file("grid.c", "#include <fcntl.h>\n"
                         "__attribute__((constructor)) static void mark(void) { creat(\"ran\", 0600); }\n"
                         "int grid_size(void) { return 0; }\n"
                         "#ifdef NEW\nint grid_refine(void) { return 0; }\n#endif\n");
    write_file("app.c", "int grid_size(void), grid_refine(void);\n"
                        "int main(void) { return grid_size() + grid_refine(); }\n");
    must("mkdir -p old new && gcc -shared -fPIC grid.c -o old/libgrid.so $OLD && "
         "gcc -shared -fPIC -DNEW grid.c -o new/libgrid.so $NEW && gcc -g app.c -o app -Lnew -lgrid %s",
         link_flags);
}

#define WITH_RUNPATH "-Wl,-z,lazy,--enable-new-dtags,-rpath,'$ORIGIN/new'"

Test(surroundings, an_older_copy_lacks_a_symbol)
{
    grid_build(WITH_RUNPATH);
    struct outcome doctor = sh("LD_LIBRARY_PATH=old faultline doctor ./app");
    cr_assert_neq(doctor.status, 0);
    must("test ! -e ran");
    struct outcome run = sh("LD_LIBRARY_PATH=old faultline run ./app");
    struct outcome nested = sh("faultline run sh -c 'LD_LIBRARY_PATH=old ./app; exit 3'");
    cr_assert_eq(run.status, 127);
    cr_assert_eq(nested.status, 3);
    const char *texts[] = {doctor.out, run.err, nested.err};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_says(texts[i], "old/libgrid.so lacks grid_refine, which app needs");
        assert_says(texts[i], "old/libgrid.so was found through LD_LIBRARY_PATH.");
        assert_says(texts[i],
                    "new/libgrid.so would do, and comes later on the search path, through the RUNPATH of app.");
    }
    assert_says(must("faultline doctor ./app"), "the loader finds its libraries");
}

Test(surroundings, an_older_copy_lacks_a_version)
{
    write_file("old.map", "GRID_1 { grid_size; };\n");
    write_file("new.map", "GRID_1 { grid_size; }; GRID_2 { grid_refine; } GRID_1;\n");
    setenv("OLD", "-Wl,--version-script=old.map", 1);
    setenv("NEW", "-Wl,--version-script=new.map", 1);
    grid_build("");
    struct outcome run = sh("LD_LIBRARY_PATH=old:new faultline run ./app");
    cr_assert_eq(run.status, 1);
    assert_says(run.err, "old/libgrid.so lacks version GRID_2, which app needs");
    assert_says(run.err, "new/libgrid.so would do");
}

Test(surroundings, a_library_is_missing)
{
    grid_build("");
    struct outcome run = sh("LD_LIBRARY_PATH=nowhere faultline run ./app");
    cr_assert_eq(run.status, 127);
    assert_says(run.err, "the loader cannot find libgrid.so");
    assert_says(run.err, "It has searched LD_LIBRARY_PATH (nowhere)");
}

Test(surroundings, the_loaders_statuses_alone_prove_nothing)
{
    grid_build(WITH_RUNPATH);
    write_file("lazy.c",
               "int grid_refine(void);\nint main(int argc, char **argv) { return argc > 1 ? grid_refine() : 127; }\n");
    must("gcc lazy.c -o lazy -Lnew -lgrid -Wl,-z,lazy");
    cr_assert_str_eq(sh("LD_LIBRARY_PATH=old faultline run ./lazy").err, "");
    cr_assert_str_eq(sh("faultline run sh -c 'exit 127'").err, "");
    cr_assert_str_eq(sh("faultline run sh -c '/bin/false; exit 1'").err, "");
}

Test(surroundings, a_preloaded_copy_satisfies_the_loader)
{
    setenv("NEW", "-Wl,-soname,libgrid.so", 1);
    grid_build("");
    assert_says(sh("LD_PRELOAD=$PWD/new/libgrid.so faultline doctor ./app").out, "the loader finds its libraries");
}

Test(surroundings, a_small_limit_on_the_stack_does_not_spoil_the_report)
{
    must("gcc -g $PROGRAMS/cases/faults/unchecked_getenv.c -o app");
    const char *text = sh("ulimit -s 128; LD_PRELOAD=$SHIM ./app").err;
    assert_says(text, "unchecked_getenv.c:");
    assert_never_says(text, "could not be read");
}

Test(surroundings, a_broken_pipe_is_told_unless_the_output_was_closed)
{
    must("gcc -g $PROGRAMS/cases/surroundings/peer_hung_up.c -o app");
    assert_says(sh("faultline run ./app >out").err, "died of SIGPIPE");
    assert_says(sh("faultline run ./app; true").err, "died of SIGPIPE");
    cr_assert_str_eq(sh("faultline run yes | head -1").err, "");
}

Test(surroundings, a_full_file_system_is_the_one_cause_of_a_bus_error)
{
    machine_require("mount namespaces", "unshare -rm mount -t tmpfs none /mnt");
    write_file("app.c",
               "#include <fcntl.h>\n#include <sys/mman.h>\n#include <unistd.h>\n"
               "int main(void) {\n"
               "    int file = open(\"small/cache\", O_RDWR | O_CREAT, 0600), size = 1 << 20;\n"
               "    char *cache = ftruncate(file, size) ? 0 : mmap(0, size, PROT_WRITE, MAP_SHARED, file, 0);\n"
               "    for (int i = 0; i < size; i++) cache[i] = 1;\n}\n");
    const char *text = sh("gcc -g app.c -o app && mkdir small && unshare -rm sh -c "
                          "'mount -t tmpfs -o size=256k none small && LD_PRELOAD=$SHIM ./app'")
                           .err;
    assert_says(text, "its file system, of 256 KiB, is full");
}

Test(surroundings, annotate_reads_a_kill_for_lack_of_memory)
{
    write_file("log", "[ 912.4] Memory cgroup out of memory: Killed process 4121 (indexer) total-vm:5242880kB, "
                      "anon-rss:2096128kB, file-rss:1024kB, shmem-rss:0kB, UID:1000 pgtables:4200kB oom_score_adj:0\n");
    const char *text = sh("faultline annotate log").out;
    assert_says(text, "indexer (pid 4121)");
    assert_says(text, "2048 MiB");
}
