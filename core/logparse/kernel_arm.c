// What an aarch64 kernel logs of a fault: its kind, then the registers. It gives neither the address nor the signal.
#include "core/base/text.h"
#include "core/logparse/dialect.h"

#include <string.h>

enum { CLASS_SHIFT = 26, CLASS_FETCH = 0x20, CLASS_MISALIGNED_PC = 0x22, CLASS_DATA = 0x24 };
enum { IS_WRITE = 1 << 6, IS_CACHE_MAINTENANCE = 1 << 8 };

// The mapping that the line names, which holds the faulting instruction or else lies above it.
struct named_mapping {
    const char *name;
    uint64_t start, size, file_offset;
    bool has_file_offset;
};

static bool fault_describe(struct trace *trace, const char *description, uint64_t syndrome)
{
    uint64_t class = syndrome >> CLASS_SHIFT & 0x3f;
    bool writes = (syndrome & IS_WRITE) && !(syndrome & IS_CACHE_MAINTENANCE);
    struct seen_fault *fault = &trace->report->seen.fault;
    if (class == CLASS_DATA)
        *fault = (struct seen_fault){SEEN_IN_LOG, .access = writes ? ACCESS_WRITE : ACCESS_READ};
    else if (class == CLASS_FETCH || class == CLASS_MISALIGNED_PC)
        *fault = (struct seen_fault){SEEN_IN_LOG, .access = ACCESS_JUMP};
    else if (text_starts(description, "undefined instruction"))
        trace_set_signal(trace, "SIGILL", NULL);
    else if (text_starts(description, "User debug trap"))
        trace_set_signal(trace, "SIGTRAP", NULL);
    else
        return false;
    return true;
}

// Newer kernels put the mapping's file offset before its start.
static enum line_fit arm_kernel_begin(struct trace *trace, const char *line)
{
    static struct pattern first = {.text = "^\\[([0-9]+)\\]: unhandled exception: (.* ESR (0x[0-9a-f]+), )?(.*)"};
    static struct pattern place = {.text = " in ([^[]+)\\[([0-9a-f]+,)?([0-9a-f]+)\\+([0-9a-f]+)\\]"};
    const char *cue = strstr(line, "]: unhandled exception: ");
    const char *pid = cue ? memrchr(line, '[', (size_t)(cue - line)) : NULL;
    struct match match;
    if (!pid || !pattern_match(&first, trace->arena, pid, &match) ||
        !fault_describe(trace, match.groups[4], hex_number(match.groups[3])))
        return LINE_UNRELATED;
    const char *name = word_start(line, pid);
    trace->report->process.pid = decimal_number(match.groups[1]);
    trace->report->process.executable = name < pid ? arena_strndup(trace->arena, name, (size_t)(pid - name)) : NULL;
    struct named_mapping *mapping = trace->state = ARENA_NEW(trace->arena, struct named_mapping);
    if (pattern_match(&place, trace->arena, cue, &match))
        *mapping = (struct named_mapping){match.groups[1], hex_number(match.groups[3]), hex_number(match.groups[4]),
                                          hex_number(match.groups[2]), match.groups[2]};
    trace->is_doubtful = true; // until the registers come
    return LINE_TAKEN;
}

static void frame_add(struct trace *trace, uint64_t address, bool is_return_address)
{
    const struct named_mapping *mapping = trace->state;
    struct frame frame = {.address = address};
    if (address - mapping->start < mapping->size) {
        frame.module = mapping->name;
        frame.offset_base = mapping->has_file_offset ? OFFSET_IN_FILE : OFFSET_IN_CODE_SEGMENT;
        frame.offset = mapping->file_offset + address - mapping->start - is_return_address;
    }
    trace_add_frame(trace, frame);
}

// The link register is sure to be the caller's only where no code has run since the call.
static enum line_fit arm_kernel_next(struct trace *trace, const char *line)
{
    static struct pattern pattern = {.text = "(^|[] ])(pc|lr) : ([0-9a-f]{16})$"};
    struct match match;
    if (!pattern_match(&pattern, trace->arena, line, &match))
        return LINE_UNRELATED;
    uint64_t value = hex_number(match.groups[3]);
    struct seen_fault *fault = &trace->report->seen.fault;
    bool is_jump = fault->access == ACCESS_JUMP, is_link = text_equal(match.groups[2], "lr");
    if (is_link && trace->is_doubtful)
        return LINE_UNRELATED;
    trace->is_doubtful = false;
    // A return to a bad address leaves it in both.
    if (!is_link || value << 8 != report_frames(trace->report)->items[0].address << 8)
        frame_add(trace, value, is_link);
    if (is_link && trace->frame_count > 1 && !report_frames(trace->report)->items[0].address)
        fault->has_address = true; // a call of NULL
    return is_jump && !is_link ? LINE_TAKEN : LINE_LAST;
}

const struct dialect arm_kernel_dialect = {"unhandled exception: ", 6, false, arm_kernel_begin, arm_kernel_next, NULL};
