// SIGSEGV and SIGBUS.
#include "core/arch/architecture.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/diagnose/diagnosis.h"

#include <ctype.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>

enum { NULL_PAGE = 4096, CYCLE_NAMES_MAX = 4 };

static const char *access_word(const struct evidence *evidence)
{
    static const char *const words[] = {"access", "read", "write", "jump"};
    return words[evidence->access];
}

// "read at 0x18", or "memcpy faulted on a read at 0x18".
static const char *access_phrase(const struct report *report)
{
    const char *callee = report_callee(report), *word = access_word(&report->evidence);
    const char *place = arena_printf(report->arena, "%s %s 0x%" PRIx64, word,
                                     report->evidence.access == ACCESS_JUMP ? "to" : "at", report->evidence.address);
    return callee ? arena_printf(report->arena, "%s faulted on %s %s", callee, *word == 'a' ? "an" : "a", place)
                  : place;
}

static void diagnose_stack_overflow(struct report *report)
{
    const struct evidence *evidence = &report->evidence;
    const struct frames *frames = report_frames(report);
    struct arena *arena = report->arena;
    struct strings cycle = {0};
    int64_t depth = 0;
    bool is_users = report->culprit && report->culprit->repeats;
    int64_t least = frames_least_recursing(frames);
    FOR_EACH (frame, frames) {
        depth += frame->repeats && frame_is_python(frame) == frame_is_python(report->culprit) ? frame_weight(frame) : 0;
        if (frame->repeats >= least && frame->function && frame->user == is_users && cycle.count <= CYCLE_NAMES_MAX)
            strings_add_once(arena, &cycle,
                             frame_is_python(frame) ? frame->function : name_without_arguments(arena, frame->function));
    }
    if (cycle.count > CYCLE_NAMES_MAX)
        cycle.items[CYCLE_NAMES_MAX] = "others";
    bool is_one_frame = evidence->largest_frame >= evidence->stack_used / 2 && evidence->largest_frame > NULL_PAGE;
    if (is_one_frame)
        report_add_fact(report, FACT_LARGE_FRAME);
    if (is_one_frame)
        report_conclude(report, KIND_STACK_OVERFLOW, "stack overflow", "one frame of %s is too large for the stack",
                        text_count(arena, evidence->largest_frame, "byte"));
    else if (depth && !is_users && report_callee(report))
        report_conclude(report, KIND_STACK_OVERFLOW, "stack overflow", "%s ran out of stack in a recursion %s deep",
                        report_callee(report), text_count(arena, (uint64_t)depth, "call"));
    else if (depth)
        report_conclude(report, KIND_STACK_OVERFLOW, "stack overflow", "the stack ran out in a recursion %s deep%s%s",
                        text_count(arena, (uint64_t)depth, "call"), cycle.count ? ", through " : "",
                        strings_join(arena, &cycle, ", "));
    else
        report_conclude(report, KIND_STACK_OVERFLOW, "stack overflow", "the stack ran out after %s",
                        text_count(arena, evidence->stack_used, "byte"));
}

static void diagnose_null(struct report *report)
{
    const struct evidence *evidence = &report->evidence;
    const char *title = arena_printf(report->arena, "null pointer %s", access_word(evidence)),
               *callee = report_callee(report);
    const char *name = evidence->bad_value.flaw == FLAW_ZERO ? report->expression : NULL;
    bool is_exact = evidence->address == 0 || (evidence->has_pointer && evidence->pointer == 0);
    if (evidence->has_null_argument && callee)
        report_conclude(report, KIND_NULL_DEREFERENCE, title, "%s faulted on a NULL argument", callee);
    else if (name)
        report_conclude(report, KIND_NULL_DEREFERENCE, title, "%s is NULL", name);
    else if (callee && is_exact)
        report_conclude(report, KIND_NULL_DEREFERENCE, title, "%s faulted on a NULL pointer", callee);
    else if (is_exact && evidence->address)
        report_conclude(report, KIND_NULL_DEREFERENCE, title, "%s through a NULL pointer, at offset %" PRId64,
                        access_word(evidence), (int64_t)evidence->address);
    else if (is_exact)
        report_conclude(report, KIND_NULL_DEREFERENCE, title, "%s through a NULL pointer", access_word(evidence));
    else
        report_conclude(report, KIND_NULL_DEREFERENCE, title,
                        "%s: NULL plus an offset, or a small number used as a pointer", access_phrase(report));
    if (evidence->has_null_argument && evidence->is_null_stream)
        report_add_fact(report, FACT_NULL_STREAM);
    if (evidence->has_null_argument && (name || evidence->is_null_stream))
        report_detail(report, "%s is %s.", name ? name : "It",
                      evidence->is_null_stream ? "a NULL FILE pointer" : "NULL");
    else if (evidence->null_argument_nearby)
        report_detail(report, "Its argument %s is NULL.", evidence->null_argument_nearby);
}

static const char *pattern_meaning(struct arena *arena, uint64_t pointer, bool hides_values)
{
    char bytes[sizeof pointer + 1] = "";
    memcpy(bytes, &pointer, sizeof pointer);
    size_t printable = 0;
    while (isprint((unsigned char)bytes[printable]))
        printable++;
    if (pointer == UINT64_MAX)
        return "The pointer is -1, which is MAP_FAILED.";
    if (printable == sizeof pointer && pointer >> 8 != (pointer & (UINT64_MAX >> 8)))
        return arena_printf(arena, "The pointer's bytes %s, so text may have overwritten it.",
                            hides_values ? "are printable" : arena_printf(arena, "spell \"%s\"", bytes));
    if (bytes[7] && bytes[7] != -1 && memcmp(bytes + 2, bytes + 3, 5) == 0)
        return arena_printf(
            arena, "The pointer is a fill pattern of 0x%02x bytes, as in poisoned, freed or overwritten memory.",
            (uint8_t)bytes[7]);
    if (pointer >> 48 == 0xdead || pointer >> 16 == 0xdead || pointer >> 32 == 0xbaadf00d ||
        pointer >> 32 == 0xfeeefeee)
        return "The pointer looks like a poison pattern, put there to mark memory that must not be used.";
    return NULL;
}

static const char *region_phrase(const struct report *report)
{
    const struct evidence *evidence = &report->evidence;
    if (!architecture.address_is_valid(evidence->address))
        return "a wild pointer: the address is not canonical, so no memory can be there";
    if (evidence->is_misaligned && evidence->region == REGION_CODE)
        return "which is in the middle of an instruction";
    switch (evidence->region) {
    case REGION_UNMAPPED:
        return "where nothing is mapped";
    case REGION_NO_ACCESS:
        return "in memory that allows no access";
    default:
        return evidence->access == ACCESS_JUMP && evidence->region != REGION_UNKNOWN
                   ? "which is data, not code"
                   : "which the program may not touch";
    }
}

static void diagnose_jump(struct report *report)
{
    const struct evidence *evidence = &report->evidence;
    const struct frames *frames = report_frames(report);
    bool has_caller = frames->count > 1;
    if (evidence->is_return)
        report_conclude(report, KIND_BAD_JUMP, "bad return address",
                        "returned to 0x%" PRIx64 ": the return address was overwritten", evidence->address);
    else if (evidence->has_run_data) // it may have got some way
        report_conclude(report, KIND_BAD_JUMP, "bad jump", "jump into data, not code, which ran as far as 0x%" PRIx64,
                        evidence->address);
    else if (evidence->has_address && !evidence->address && report->expression)
        report_conclude(report, KIND_NULL_CALL, "null function pointer call", "%s is NULL", report->expression);
    else if (evidence->has_address && !evidence->address && has_caller)
        report_conclude(report, KIND_NULL_CALL, "null function pointer call", "%s",
                        report->culprit_index == 1 ? "called a NULL function pointer"
                                                   : "a NULL function pointer was called below this line");
    else
        report_conclude(report, KIND_BAD_JUMP, "bad jump", "jump to 0x%" PRIx64 ", %s", evidence->address,
                        region_phrase(report));
}

static void diagnose_read_only(struct report *report)
{
    const struct evidence *evidence = &report->evidence;
    const char *what = "read-only memory";
    if (evidence->text_at_address)
        report_add_fact(report, FACT_LITERAL_WRITE);
    if (evidence->text_at_address)
        what = arena_printf(report->arena, "a string literal or other constant text, %s", evidence->text_at_address);
    else if (evidence->mapped_file)
        what = arena_printf(report->arena, "a read-only part of %s", path_name(evidence->mapped_file));
    if (report_callee(report))
        report_conclude(report, KIND_READ_ONLY_WRITE, "write to read-only memory", "%s faulted on a write to %s",
                        report_callee(report), what);
    else
        report_conclude(report, KIND_READ_ONLY_WRITE, "write to read-only memory", "write to %s", what);
}

static void diagnose_bus_error(struct report *report)
{
    const struct evidence *evidence = &report->evidence;
    const char *file =
        evidence->mapped_file ? path_relative(report->process.start_directory, evidence->mapped_file) : NULL;
    bool is_past_end =
        file && evidence->mapped_file_size >= 0 && evidence->offset_in_file >= evidence->mapped_file_size;
    if (is_past_end)
        report_add_fact(report, FACT_PAST_END_OF_FILE);
    if (is_past_end)
        report_conclude(report, KIND_BUS_ERROR, "mapped file too short",
                        "%s at offset %" PRId64 ", past the end of the mapped file %s, which has %s",
                        access_word(evidence), evidence->offset_in_file, file,
                        text_count(report->arena, (uint64_t)evidence->mapped_file_size, "byte"));
    else if (file)
        report_conclude(report, KIND_BUS_ERROR, "bus error",
                        "offset %" PRId64
                        " of the mapped file %s could not be reached: it was cut short, or its disk is full or failing",
                        evidence->offset_in_file, file);
    else
        report_conclude(report, KIND_BUS_ERROR, "bus error", "%s, which the kernel could not supply",
                        access_phrase(report));
}

static void diagnose_misalignment(struct report *report)
{
    report_add_fact(report, FACT_MISALIGNED);
    report_conclude(report, KIND_BAD_ADDRESS, "misaligned access", "%s, which is misaligned for %s",
                    access_phrase(report), report->evidence.instruction);
}

static void diagnose_allocator_fault(struct report *report)
{
    report_add_fact(report, FACT_INVALID_FREE);
    report_add_fact(report, FACT_HEAP_DAMAGED);
    report_conclude(report, KIND_HEAP_CORRUPTION, "heap corruption",
                    "%s: it was given an invalid pointer, or found the heap damaged", access_phrase(report));
}

static void pointer_pattern_describe(struct report *report)
{
    const struct evidence *evidence = &report->evidence;
    uint64_t pointer = evidence->has_pointer ? evidence->pointer : evidence->address;
    const char *meaning = pattern_meaning(report->arena, pointer, evidence->hides_values);
    if (pointer == UINT64_MAX)
        report_add_fact(report, FACT_MAP_FAILED);
    if (meaning)
        report_detail(report, "%s", meaning);
}

void diagnose_memory_fault(struct report *report)
{
    const struct evidence *evidence = &report->evidence;
    const char *title = arena_printf(report->arena, "invalid %s", access_word(evidence));
    bool is_unmapped = evidence->region == REGION_UNMAPPED || evidence->region == REGION_UNKNOWN;
    bool is_minus_one = evidence->has_pointer && evidence->pointer == UINT64_MAX;
    report_add_fact(report, FACT_MEMORY_FAULT);
    if (evidence->signal == SIGBUS && evidence->code != SI_KERNEL && !evidence->is_misaligned &&
        !evidence->has_run_data)
        diagnose_bus_error(report);
    else if (evidence->access == ACCESS_JUMP)
        diagnose_jump(report);
    else if (!evidence->has_address && evidence->instruction)
        report_conclude(report, KIND_BAD_ADDRESS, "protection fault", "the processor refused the instruction %s",
                        evidence->instruction);
    else if (!evidence->has_address)
        report_conclude(report, KIND_BAD_ADDRESS, "invalid access", "an access to memory failed");
    else if (evidence->is_stack_exhausted)
        diagnose_stack_overflow(report);
    else if (evidence->is_misaligned)
        diagnose_misalignment(report);
    else if (report_is_in_allocator(report))
        diagnose_allocator_fault(report);
    else if (is_unmapped && !is_minus_one &&
             (evidence->address < NULL_PAGE || (evidence->has_pointer && !evidence->pointer)))
        diagnose_null(report);
    else if (evidence->access == ACCESS_WRITE &&
             (evidence->region == REGION_READ_ONLY || evidence->region == REGION_CODE))
        diagnose_read_only(report);
    else
        report_conclude(report, KIND_BAD_ADDRESS, title, "%s, %s", access_phrase(report), region_phrase(report));
    if (frame_is_python(report->culprit) && evidence->faulting_function && !evidence->is_stack_exhausted &&
        !text_equal(evidence->faulting_function, report_callee(report)))
        report->summary = arena_printf(report->arena, "%s, in %s", report->summary,
                                       name_without_arguments(report->arena, evidence->faulting_function));
    if (evidence->has_address && !evidence->address_may_be_altered)
        pointer_pattern_describe(report);
    report_detail_block(report);
}
