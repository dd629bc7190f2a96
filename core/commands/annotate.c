// faultline annotate: passes a log through, and adds a report after each stack trace in it.
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/commands/commands.h"
#include "core/inspect/passes.h"
#include "core/logparse/log.h"
#include "core/render/output.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// A trace with no last line of its own is reported once its input has been quiet this long.
enum { BLOCK_BYTES = 128 << 10, QUIET_MS = 3000 };

struct filter {
    const struct settings *settings;
    struct symbolizer *symbolizer;
    struct log_parser *parser;
    struct strings environment; // ours, as the job that wrote the log may have shared it
    int output;
    bool has_failed, has_lost_report, is_mid_line;
    const char *unwritten, *trace_end, *line_end; // within the block
};

static void pass_up_to(struct filter *filter, const char *end)
{
    if (end <= filter->unwritten)
        return;
    filter->has_failed |= !descriptor_write(filter->output, filter->unwritten, (size_t)(end - filter->unwritten));
    filter->is_mid_line = end[-1] != '\n';
    filter->unwritten = end;
}

static void report_insert(struct report *report, bool includes_line, void *argument)
{
    struct filter *filter = argument;
    const struct settings *settings = filter->settings;
    // The report follows the trace's last line, unless later output has gone already. It never splits a line.
    pass_up_to(filter, includes_line ? filter->line_end : filter->trace_end);
    if (filter->is_mid_line)
        pass_up_to(filter, filter->line_end);
    report->process.start_directory = settings->start_directory;
    symbolizer_resolve(filter->symbolizer, report, line_policy_from(settings));
    passes_analyze(report, settings, &filter->environment);
    struct buffer text = buffer_in(report->arena);
    buffer_add(&text, filter->is_mid_line ? "\n" : "");
    render_text(report, text_style_for(settings, filter->output), &text);
    filter->has_failed |= !descriptor_write(filter->output, text.text, text.length);
    filter->is_mid_line = false;
    filter->has_lost_report |= !output_save(settings, report);
}

static const char *line_start(const char *start, const char *inside)
{
    const char *newline = memrchr(start, '\n', (size_t)(inside - start));
    return newline ? newline + 1 : start;
}

// Returns where the next line starts.
static const char *line_feed(struct filter *filter, const char *line, const char *end)
{
    const char *newline = memchr(line, '\n', (size_t)(end - line));
    filter->line_end = newline ? newline + 1 : end;
    if ((newline ? log_parser_feed : log_parser_feed_rest)(filter->parser, line, (size_t)(filter->line_end - line)))
        filter->trace_end = filter->line_end;
    return filter->line_end;
}

static void lines_scan(struct filter *filter, const char *at, const char *end)
{
    while (at < end) {
        if (log_parser_is_idle(filter->parser)) {
            // The line before a cue may hold a message, even if the cue is in the next block.
            const char *cue = log_find_cue(at, end), *cue_line = cue == end ? end : line_start(at, cue);
            if (cue_line > at)
                at = line_feed(filter, line_start(at, cue_line - 1), end);
        }
        if (at < end)
            at = line_feed(filter, at, end);
    }
}

static bool input_filter(struct filter *filter, int input, char *block)
{
    // An unfinished line is passed on at once, and also kept at the front of the block to be parsed whole.
    for (size_t kept = 0; !filter->has_failed;) {
        filter->unwritten = filter->trace_end = filter->line_end = block + kept;
        if (log_parser_may_be_done(filter->parser) && !kept &&
            poll(&(struct pollfd){input, POLLIN, 0}, 1, QUIET_MS) == 0)
            log_parser_pause(filter->parser);
        ssize_t size = read(input, block + kept, BLOCK_BYTES);
        if (size < 0)
            return false;
        const char *end = block + kept + size, *newline = memrchr(block, '\n', kept + (size_t)size);
        const char *rest = size == 0 ? end : (newline ? newline + 1 : block);
        lines_scan(filter, block, rest);
        pass_up_to(filter, end);
        if (size == 0)
            break;
        kept = (size_t)(end - rest) < LOG_LINE_MAX ? (size_t)(end - rest) : LOG_LINE_MAX;
        memmove(block, rest, kept);
    }
    log_parser_flush(filter->parser);
    return true;
}

static bool is_same_file(int descriptor, const char *path)
{
    struct stat left, right;
    return fstat(descriptor, &left) == 0 && stat(path, &right) == 0 && S_ISREG(left.st_mode) &&
           left.st_dev == right.st_dev && left.st_ino == right.st_ino;
}

static bool log_filter_run(const char *path, const struct settings *settings)
{
    SCOPED_ARENA(arena);
    FOR_EACH (binary, &settings->binaries) {
        if (!file_is_module(*binary)) {
            complain("%s: is missing, or no 64-bit ELF file", *binary);
            return false;
        }
    }
    int input = path ? open(path, O_RDONLY | O_CLOEXEC) : STDIN_FILENO;
    const char *output_name = settings->output ? settings->output : "standard output";
    if (input >= 0 && is_same_file(input, settings->output ? settings->output : "/dev/stdout")) {
        complain("%s: is the log itself, which writing to it would destroy", output_name);
        return false;
    }
    struct filter filter = {
        .settings = settings, .symbolizer = symbolizer_from(arena, settings), .output = STDOUT_FILENO};
    if (input >= 0 && settings->output)
        filter.output = open(settings->output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    filter.has_failed = filter.output < 0;
    for (char **entry = environ; *entry; entry++)
        VECTOR_PUSH(arena, &filter.environment, *entry);
    filter.parser = log_parser_create(arena, false, report_insert, &filter);
    bool has_read =
        input >= 0 && input_filter(&filter, input, arena_alloc(arena, LOG_LINE_MAX + BLOCK_BYTES + LOG_CUE_PADDING));
    if (has_read && !filter.has_failed)
        return !filter.has_lost_report;
    complain("%s: %s", has_read ? output_name : (path ? path : "standard input"), strerror(errno));
    return false;
}

int command_annotate(struct invocation *invocation)
{
    const char *operand = invocation->operands[0];
    return log_filter_run(text_equal(operand, "-") ? NULL : operand, invocation->settings) ? 0 : EXIT_USAGE;
}
