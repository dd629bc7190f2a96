// Whatever a log holds and however it arrives, all of it comes out, with one report for each trace.
#include "core/base/file.h"
#include "tests/support/harness.h"

#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

SUITE(annotate_stream);

static void junk_add(struct buffer *log, uint64_t *seed)
{
    static const char *const pieces[] = {
        "#0 ", "#1  0x1 in ", "[0x", "==1== ", "\033[", "(", "\r", ": runtime error: "};
    uint64_t size = random_below(seed, 8) ? random_below(seed, 300) : random_below(seed, 300000);
    bool has_lines = random_below(seed, 2);
    for (uint64_t i = 0; i < size; i++) {
        char byte = (char)random_below(seed, 256);
        if (!random_below(seed, 50))
            buffer_add(log, pieces[random_below(seed, COUNT_OF(pieces))]);
        else if (byte != '\n' || has_lines)
            buffer_add_bytes(log, &byte, 1);
    }
}

// Each packet is one read, so the seed decides the boundaries.
static void log_send(const struct buffer *log, uint64_t *seed)
{
    int ends[2], status = 0;
    cr_assert_eq(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends), 0);
    pid_t child = fork();
    if (!child) {
        dup2(ends[0], STDIN_FILENO);
        execl("/bin/sh", "sh", "-c", "exec \"$BUILD/bin/faultline\" annotate >out", NULL);
        _exit(127);
    }
    close(ends[0]);
    for (size_t at = 0, size; at < log->length; at += size) {
        size = 1 + random_below(seed, random_below(seed, 50) ? 200 : 60000);
        size = size < log->length - at ? size : log->length - at;
        cr_assert(descriptor_write(ends[1], log->text + at, size));
    }
    close(ends[1]);
    cr_assert(waitpid(child, &status, 0) == child && status == 0);
}

Test(annotate_stream, every_byte_passes_through)
{
    must("cp $PROGRAMS/logs/bugs.c . && gcc -g -fsanitize=address bugs.c -o asan && gcc -g bugs.c -o app");
    const char *traces[] = {sh("./asan freed").err, sh("./app handler").err, must("./app print 2>&1 | head -n 2")};
    const char *reports[COUNT_OF(traces)];
    for (size_t i = 0; i < COUNT_OF(traces); i++) {
        write_file("log", traces[i]);
        reports[i] = must("faultline annotate log | diff --unchanged-line-format= log - || true");
        assert_says(reports[i], "bugs.c:");
    }
    for (uint64_t round = 1; round <= 30; round++) {
        uint64_t seed = round;
        struct buffer log = buffer_in(test_arena()), out = buffer_in(test_arena());
        size_t order[6];
        for (size_t i = 0; i < COUNT_OF(order); i++) {
            junk_add(&log, &seed);
            order[i] = random_below(&seed, COUNT_OF(traces));
            buffer_printf(&log, "\n%s", traces[order[i]]);
            buffer_repeat(&log, '\n', 8);
        }
        junk_add(&log, &seed);
        log_send(&log, &seed);
        cr_assert(file_read("out", SIZE_MAX / 2, &out, &(struct error){0}));
        char *at = out.text;
        for (size_t i = 0; i < COUNT_OF(order); i++) {
            size_t size = strlen(reports[order[i]]);
            at = memmem(at, out.length - (size_t)(at - out.text), reports[order[i]], size);
            cr_assert(at && at[-1] == '\n', "round %d lacks report %zu", (int)round, i);
            out.length -= size;
            memmove(at, at + size, out.length - (size_t)(at - out.text));
        }
        cr_assert(out.length == log.length && memcmp(out.text, log.text, log.length) == 0, "round %d", (int)round);
    }
}

Test(annotate_stream, a_slow_symbolizer_does_not_lose_the_trace_and_output_does_not_wait)
{
    sh("gcc -g -fsanitize=address $PROGRAMS/logs/bugs.c -o app && ./app freed 2>log");
    must("(head -n 3 log; until grep -qs READ out; do sleep 0.1; done; sleep 3.3; tail -n +4 log) | "
         "faultline annotate >out");
    assert_says(read_file("out"), "in order_total: heap-use-after-free");
}
