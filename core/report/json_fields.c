#include "core/report/json_fields.h"

#include <stddef.h>

// A text is searched for secrets unless it is FIXED.
// clang-format off
#define MEMBER(owner, member, sort) .name = #member, .type = sort, .offset = offsetof(struct owner, member)
#define SHAPE(of) .members = of##_fields, .size = sizeof(struct of)
#define FIELD(owner, member, type) {MEMBER(owner, member, type)}
#define OPTIONAL(owner, member, type) {MEMBER(owner, member, type), .is_optional = true}
#define FIXED(owner, member, type) {MEMBER(owner, member, type), .text_sort = TEXT_FIXED}
#define OPTIONAL_FIXED(owner, member) {MEMBER(owner, member, TEXT), .text_sort = TEXT_FIXED, .is_optional = true}
#define NESTED(owner, member, type, of) {MEMBER(owner, member, type), SHAPE(of)}
#define IN_HEX(owner, member, sort) \
    {.name = #member "_hex", .type = sort, .offset = offsetof(struct owner, member), .is_optional = true}
#define ENUM(owner, member, ...) \
    {MEMBER(owner, member, WORD), .vocabulary = &member##_vocabulary, .other_offset = offsetof(struct owner, other_##member), \
     __VA_ARGS__}

const struct field frame_fields[] = {
    FIXED(frame, function, TEXT),
    FIXED(frame, file, TEXT),
    FIELD(frame, line, INT_OR_NULL),
    FIELD(frame, column, INT_OR_NULL),
    FIXED(frame, module, TEXT),
    FIXED(frame, build_id, TEXT),
    FIELD(frame, offset, HEX),
    FIELD(frame, address, HEX),
    FIELD(frame, inlined, FLAG),
    FIELD(frame, user, FLAG),
    OPTIONAL_FIXED(frame, language),
    OPTIONAL(frame, interpreter, FLAG),
    OPTIONAL(frame, helper, FLAG),
    OPTIONAL(frame, function_line, INT),
    OPTIONAL(frame, function_offset, INT),
    OPTIONAL(frame, tail_call, FLAG),
    OPTIONAL(frame, interrupted, FLAG),
    OPTIONAL(frame, repeats, INT64),
    OPTIONAL_FIXED(frame, callee),
    OPTIONAL_FIXED(frame, generated_file),
    OPTIONAL(frame, generated_line, INT),
    {0},
};
static const struct field excerpt_fields[] = {
    FIELD(excerpt, first_line, INT),
    FIXED(excerpt, lines, TEXTS),
    FIELD(excerpt, mark_column, INT),
    FIELD(excerpt, mark_length, INT),
    {0},
};
static const struct field report_value_fields[] = {
    FIXED(report_value, name, TEXT),
    ENUM(report_value, state),
    {MEMBER(report_value, text, TEXT), .text_sort = TEXT_VALUE},
    FIELD(report_value, argument, FLAG),
    {0},
};
static const struct field thread_frame_fields[] = {
    {.name = "", .type = MORE_FIELDS, .members = frame_fields},
    {MEMBER(frame, source, OBJECT_POINTER), SHAPE(excerpt), .is_optional = true},
    {MEMBER(frame, values, OBJECTS), SHAPE(report_value), .is_optional = true},
    {0},
};
static const struct field thread_fields[] = {
    FIELD(thread, tid, INT_OR_NULL),
    FIELD(thread, name, TEXT),
    FIELD(thread, crashed, FLAG),
    OPTIONAL_FIXED(thread, cut_short),
    OPTIONAL_FIXED(thread, waits_for),
    OPTIONAL(thread, mutex_owner, INT),
    {MEMBER(thread, frames, OBJECTS), .members = thread_frame_fields, .size = sizeof(struct frame)},
    {0},
};
static const struct field context_fields[] = {
    FIELD(context, text, TEXT),
    NESTED(context, culprit, OBJECT_POINTER, frame),
    {0},
};
static const struct field origin_fields[] = {
    ENUM(origin, role),
    OPTIONAL(origin, name, TEXT),
    OPTIONAL(origin, scope, TEXT),
    OPTIONAL_FIXED(origin, value),
    OPTIONAL_FIXED(origin, before),
    OPTIONAL(origin, thread, TEXT),
    OPTIONAL_FIXED(origin, access),
    OPTIONAL_FIXED(origin, locks),
    {.name = "pushed", .type = FLAG, .offset = offsetof(struct origin, is_pushed), .is_optional = true},
    NESTED(origin, culprit, OBJECT_POINTER, frame),
    NESTED(origin, source, OBJECT_POINTER, excerpt),
    NESTED(origin, contexts, OBJECTS, context),
    NESTED(origin, frames, OBJECTS, frame),
    {0},
};
static const struct field source_place_fields[] = {
    FIXED(frame, function, TEXT),
    FIXED(frame, file, TEXT),
    FIELD(frame, line, INT_OR_NULL),
    {0},
};
static const struct field trail_step_fields[] = {
    FIELD(trail_step, frame, INT),
    FIXED(trail_step, file, TEXT),
    FIELD(trail_step, line, INT_OR_NULL),
    FIXED(trail_step, expression, TEXT),
    ENUM(trail_step, how),
    OPTIONAL_FIXED(trail_step, text),
    OPTIONAL_FIXED(trail_step, function),
    {MEMBER(trail_step, arguments, OBJECTS), SHAPE(report_value), .is_optional = true},
    {MEMBER(trail_step, returned_at, OBJECT_POINTER), .members = source_place_fields, .size = sizeof(struct frame), .is_optional = true},
    {0},
};
static const struct field finding_fields[] = {
    FIXED(finding, fact, TEXT),
    FIELD(finding, text, TEXT),
    ENUM(finding, witness),
    ENUM(finding, access, .is_optional = true),
    OPTIONAL_FIXED(finding, expression),
    OPTIONAL_FIXED(finding, function),
    OPTIONAL(finding, address, NUMBER_IN_HEX),
    OPTIONAL(finding, size, NUMBER),
    OPTIONAL(finding, offset, NUMBER),
    OPTIONAL(finding, count, NUMBER),
    {0},
};
static const struct field watched_word_fields[] = {
    FIELD(watched_word, address, HEX),
    FIELD(watched_word, value, HEX),
    FIELD(watched_word, size, INT),
    FIXED(watched_word, name, TEXT),
    FIELD(watched_word, crash_address, HEX),
    FIELD(watched_word, is_random, FLAG),
    FIELD(watched_word, is_shared, FLAG),
    FIELD(watched_word, is_allocators, FLAG),
    FIELD(watched_word, load_end, HEX),
    FIELD(watched_word, load_start, HEX),
    FIELD(watched_word, load_stack_pointer, HEX),
    FIELD(watched_word, function_entry, HEX),
    FIELD(watched_word, entry_stack_pointer, HEX),
    FIELD(watched_word, block_record, HEX),
    FIELD(watched_word, may_be_reallocated, FLAG),
    FIELD(watched_word, is_number, FLAG),
    FIELD(watched_word, failing_first, HEX),
    FIELD(watched_word, failing_more, HEX),
    FIELD(watched_word, copy_address, HEX),
    FIELD(watched_word, copy_number, HEX),
    FIELD(watched_word, is_source, FLAG),
    {0},
};
static const struct field contested_word_fields[] = {
    FIELD(contested_word, address, HEX),
    FIELD(contested_word, size, INT),
    FIXED(contested_word, name, TEXT),
    FIELD(contested_word, is_tied, FLAG),
    {0},
};
static const struct field block_name_fields[] = {
    FIELD(block_name, site, HEX),
    FIELD(block_name, number, HEX),
    FIELD(block_name, count, HEX),
    FIELD(block_name, is_neighbour, FLAG),
    {0},
};
static const struct field heap_clues_fields[] = {
    FIELD(heap_clues, has_read_heap, FLAG),
    NESTED(heap_clues, suspects, OBJECTS, block_name),
    FIELD(heap_clues, has_more_suspects, FLAG),
    NESTED(heap_clues, caught, OBJECT_POINTER, block_name),
    FIELD(heap_clues, is_padding, FLAG),
    FIELD(heap_clues, is_before, FLAG),
    {0},
};
static const struct field report_signal_fields[] = {
    FIXED(report_signal, name, TEXT),
    FIXED(report_signal, code, TEXT),
    FIXED(report_signal, address, TEXT),
    {0},
};
static const struct field report_process_fields[] = {
    FIELD(report_process, pid, INT_OR_NULL),
    FIXED(report_process, executable, TEXT),
    {MEMBER(report_process, argv, TEXTS), .text_sort = TEXT_COMMAND},
    FIXED(report_process, cwd, TEXT),
    FIXED(report_process, start_directory, TEXT),
    OPTIONAL(report_process, argv_masked, FLAG),
    OPTIONAL(report_process, variables, TEXTS),
    IN_HEX(report_process, executable, BYTES),
    IN_HEX(report_process, argv, BYTES_LIST),
    IN_HEX(report_process, start_directory, BYTES),
    {0},
};
static const struct field report_module_fields[] = {
    FIXED(report_module, path, TEXT),
    FIXED(report_module, build_id, TEXT),
    FIELD(report_module, start, HEX),
    FIELD(report_module, end, HEX),
    FIELD(report_module, linked_start, HEX),
    {0},
};
const struct field report_fields[] = {
    FIELD(report, schema, INT),
    OPTIONAL_FIXED(report, written_by),
    ENUM(report, kind),
    FIXED(report, title, TEXT),
    FIELD(report, summary, TEXT),
    FIXED(report, expression, TEXT),
    FIELD(report, message, TEXT),
    FIXED(report, fingerprint, TEXT),
    FIELD(report, count, INT64),
    FIXED(report, time, TEXT),
    FIELD(report, test, TEXT),
    FIXED(report, host, TEXT),
    FIXED(report, release, TEXT),
    FIXED(report, environment, TEXT),
    FIELD(report, tags, TAGS),
    OPTIONAL_FIXED(report, exception_type),
    OPTIONAL_FIXED(report, expected),
    NESTED(report, signal, OBJECT_POINTER, report_signal),
    NESTED(report, process, OBJECT, report_process),
    NESTED(report, findings, OBJECTS, finding),
    NESTED(report, origins, OBJECTS, origin),
    FIELD(report, culprit_index, INT), // grouping reads only up to here
    NESTED(report, culprit, OBJECT_POINTER, frame),
    NESTED(report, source, OBJECT_POINTER, excerpt),
    FIELD(report, details, TEXTS),
    NESTED(report, values, OBJECTS, report_value),
    {MEMBER(report, trail, OBJECTS), SHAPE(trail_step), .is_optional = true},
    NESTED(report, threads, OBJECTS, thread),
    NESTED(report, modules, OBJECTS, report_module),
    OPTIONAL_FIXED(report, why),
    {MEMBER(report, word, OBJECT_POINTER), SHAPE(watched_word), .is_optional = true},
    {MEMBER(report, contested, OBJECTS), SHAPE(contested_word), .is_optional = true},
    {MEMBER(report, clues, OBJECT_POINTER), SHAPE(heap_clues), .is_optional = true},
    FIXED(report, hints, TEXTS),
    {0},
};
// clang-format on
