#include "core/runtime/python/calls.h"

#include "core/base/text.h"
#include "core/runtime/python/objects.h"
#include "preload/wire/exceptions.h"

#include <string.h>

enum { FRAMES_MAX = 1 << 20, SITES_MAX = 1 << 14, NAMES_SEARCHED = 16, ADDRESS_BITS = 48 };

uint64_t python_frame_code(const struct python *python, uint64_t frame)
{
    return python_untag(python, python_word(python, frame, FRAME_CODE));
}

// Without the GIL, each thread specialises its own copy of the instructions.
static uint64_t instructions_start(const struct python *python, uint64_t frame, uint64_t code)
{
    if (!python->is_free_threaded || python->minor < 14)
        return code + python->offsets[CODE_INSTRUCTIONS];
    uint64_t copies = python_word(python, code, CODE_COPIES),
             index = (uint32_t)python_int(python, frame, FRAME_COPY_INDEX);
    return target_word(python->target, copies + (1 + index) * WORD_SIZE);
}

static int64_t instruction_offset(const struct python *python, uint64_t frame, uint64_t code)
{
    if (python->minor < 11)
        return (int64_t)python_int(python, frame, FRAME_INSTRUCTION) * (python->minor == 10 ? 2 : 1);
    return (int64_t)(python_word(python, frame, FRAME_INSTRUCTION) - instructions_start(python, frame, code));
}

static struct python_call_site *site_read(const struct python *python, uint64_t code, int64_t offset)
{
    enum { BEFORE_START = -2 };
    SCOPED_ARENA(scratch);
    size_t size;
    if (python_sort(python, code) != PYTHON_CODE)
        return NULL;
    struct python_call_site site = {.file = python_name(python, python_word(python, code, CODE_FILE)),
                                    .function = python_name(python, python_word(python, code, CODE_NAME)),
                                    .first_line = python_int(python, code, CODE_FIRST_LINE)};
    const uint8_t *table = python_bytes(python, scratch, python_word(python, code, CODE_LINES), &size);
    if (table && offset >= BEFORE_START)
        site.place = python_place_find(python->minor, table, size, site.first_line, offset);
    return site.file && site.function ? arena_copy(python->arena, &site, sizeof site) : NULL;
}

static const struct python_call_site *site_at(struct python *python, uint64_t code, int64_t offset)
{
    // The offset fills the bits that an object's address does not use.
    uint64_t key = code ^ (uint64_t)offset << ADDRESS_BITS ^ (uint64_t)offset >> (64 - ADDRESS_BITS);
    if (python->calls_by_instruction.count >= SITES_MAX)
        return NULL;
    void **slot = table_slot(python->arena, &python->calls_by_instruction, key);
    return *slot = *slot ? *slot : site_read(python, code, offset);
}

static const struct python_call_site *site_find(struct python *python, uint64_t frame)
{
    uint64_t code = python_frame_code(python, frame);
    return site_at(python, code, instruction_offset(python, frame, code));
}

// From 3.13 a stub of the interpreter's runs after a class's __init__. It has that name for its file too.
static bool is_stub(const struct python_call_site *site)
{
    return !site->place.line && text_equal(site->file, site->function);
}

static void thread_walk(struct python *python, struct arena *arena, uint64_t thread, struct python_calls *calls)
{
    uint64_t entry = python->minor >= 10 && python->minor <= 12 ? python_word(python, thread, THREAD_ENTRY) : 0;
    uint64_t frame = python->minor == 11 || python->minor == 12 ? python_word(python, entry, ENTRY_FRAME)
                                                                : python_word(python, thread, THREAD_FRAME);
    size_t first_unplaced = calls->list.count;
    SCOPED_ARENA(scratch);
    for (struct table seen = {0}; frame; frame = python_word(python, frame, FRAME_PREVIOUS)) {
        void **mark = table_slot(scratch, &seen, frame);
        bool is_mark = python->minor >= 12 && python_byte(python, frame, FRAME_OWNER) >= PYTHON_OWNER_OF_MARKS;
        const struct python_call_site *site = is_mark ? NULL : site_find(python, frame);
        if (*mark || seen.count > FRAMES_MAX || (!is_mark && !site)) {
            calls->is_cut_short = true;
            return;
        }
        *mark = python;
        if (site && !is_stub(site))
            VECTOR_PUSH(arena, &calls->list, {frame, .site = site});
        bool ends_entry = python->minor == 10 || (python->minor == 11 && python_byte(python, frame, FRAME_IS_ENTRY));
        for (; (is_mark || ends_entry) && first_unplaced < calls->list.count; first_unplaced++)
            calls->list.items[first_unplaced].stack_address = is_mark ? frame : entry;
        if (ends_entry)
            entry = python_word(python, entry, ENTRY_PREVIOUS);
    }
}

struct python_calls python_calls_of(struct python *python, struct arena *arena, const struct target_thread *thread)
{
    struct python_calls calls = {0};
    FOR_EACH (state, &python->threads)
        if (python_id_is_of(state->id, thread) && !calls.is_cut_short && calls.list.count < FRAMES_MAX)
            thread_walk(python, arena, state->address, &calls);
    return calls;
}

// Of a frame that is gone, and with it the number of its thread's copy.
static int64_t recorded_offset(const struct python *python, const struct wire_script_frame *frame)
{
    enum { COPIES_MAX = 1024 };
    if (python->minor < 11)
        return (int64_t)(int32_t)frame->instruction * (python->minor == 10 ? 2 : 1);
    if (!python->is_free_threaded || python->minor < 14)
        return (int64_t)(frame->instruction - frame->code - python->offsets[CODE_INSTRUCTIONS]);
    uint64_t copies = python_word(python, frame->code, CODE_COPIES), least = INT64_MAX;
    for (uint64_t i = 0; i < target_word(python->target, copies) && i < COPIES_MAX; i++) {
        uint64_t offset = frame->instruction - target_word(python->target, copies + (1 + i) * WORD_SIZE);
        least = offset < least ? offset : least;
    }
    return (int64_t)least;
}

// A module's own code is freed once it has run. The allocator then puts a link in the place of the count of references.
static bool code_is_as_recorded(const struct python *python, const struct wire_script_frame *frame)
{
    uint64_t first_word = target_word(python->target, frame->code);
    bool is_freed = !python->is_free_threaded && (!first_word || target_mapping(python->target, first_word));
    return !is_freed && frame->seal == python_word(python, frame->code, CODE_NAME) +
                                           python_word(python, frame->code, CODE_FILE) +
                                           python_word(python, frame->code, CODE_LINES);
}

struct python_calls python_calls_recorded(struct python *python, struct arena *arena, uint64_t script)
{
    struct python_calls calls = {0};
    uint64_t count = target_word(python->target, script);
    for (uint64_t i = 0; i < count && i < WIRE_SCRIPT_DEPTH; i++) {
        struct wire_script_frame frame;
        uint64_t address = script + offsetof(struct wire_script_stack, frames) + i * sizeof frame;
        bool is_sound =
            target_read(python->target, address, &frame, sizeof frame) && code_is_as_recorded(python, &frame);
        const struct python_call_site *site =
            is_sound ? site_at(python, frame.code, recorded_offset(python, &frame)) : NULL;
        if (!site)
            break;
        if (!is_stub(site))
            VECTOR_PUSH(arena, &calls.list, {.site = site});
    }
    return calls;
}

// Libraries make entries for code that is not Python's, or is gone. Those have only a line.
static const struct python_call_site *entry_site(struct python *python, uint64_t frame, uint64_t place)
{
    enum { EMPTY_CODE_SIZE = 4 };
    int32_t offset = (int32_t)place, line = (int32_t)(place >> 32);
    const struct python_call_site *site = site_at(python, python_frame_code(python, frame), offset);
    line = line > 0 || !site ? line : site->place.line; // later versions work it out only when asked
    bool is_at_start = python->minor < 11 ? offset < 0 : offset <= EMPTY_CODE_SIZE && site && !site->place.column;
    bool is_made_up = site && is_at_start && site->first_line == line;
    if (!site || line <= 0 || (line == site->place.line && !is_made_up))
        return site;
    struct python_call_site stated = {site->file, site->function, .place = {.line = line}, .is_made_up = is_made_up};
    return arena_copy(python->arena, &stated, sizeof stated);
}

struct python_calls python_calls_raised(struct python *python, struct arena *arena, uint64_t traceback)
{
    enum { NEXT, FRAME, PLACE, FRAME_DATA = 1 }; // words after the head
    struct python_calls calls = {0};
    for (size_t i = 0; traceback && i < FRAMES_MAX; i++, traceback = python_body_word(python, traceback, NEXT)) {
        uint64_t frame = python_body_word(python, traceback, FRAME);
        frame = python->minor >= 11 ? python_body_word(python, frame, FRAME_DATA) : frame;
        const struct python_call_site *site = entry_site(python, frame, python_body_word(python, traceback, PLACE));
        if (!site)
            return (struct python_calls){0}; // the innermost would be missing
        const struct python_call_site *present = site_find(python, frame);
        VECTOR_PUSH(arena, &calls.list, {frame, 0, site, !site->is_made_up && present && present != site});
    }
    for (size_t low = 0, high = calls.list.count; low + 1 < high; low++, high--) {
        struct python_call outer = calls.list.items[low];
        calls.list.items[low] = calls.list.items[high - 1];
        calls.list.items[high - 1] = outer;
    }
    return calls;
}

const char *python_frame_module(const struct python *python, uint64_t frame)
{
    struct python_objects items;
    uint64_t count;
    if (!python_items(python, python_word(python, frame, FRAME_GLOBALS), NAMES_SEARCHED, &items, &count))
        return NULL;
    for (size_t i = 0; i + 1 < items.count; i += 2)
        if (text_equal(python_name(python, items.items[i]), "__name__"))
            return python_name(python, items.items[i + 1]);
    return NULL;
}

bool python_frame_is_calling(const struct python *python, uint64_t frame)
{
    uint8_t opcode;
    return target_read(python->target, python_word(python, frame, FRAME_INSTRUCTION), &opcode, sizeof opcode) &&
           opcode && memchr(python_version(python->minor)->call_opcodes, opcode, PYTHON_CALL_OPCODES_MAX);
}
