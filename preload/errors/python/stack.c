// This thread's Python frames, read without the interpreter's help, since they are also wanted inside malloc.
#include "preload/crash/line.h"
#include "preload/errors/errors.h"
#include "preload/errors/python/python.h"
#include "preload/wire/python_versions.h"

enum { WORD = sizeof(uint64_t), KNOWN_PAGES = 16, FRAMES_VISITED_MAX = 4 * WIRE_SCRIPT_DEPTH };

static int minor;
static uint64_t offsets[PYTHON_FIELD_COUNT];
uint64_t python_head_size;

// Greenlet allocates while its frames lead anywhere, and another thread may be ending the interpreter. So each page is
// tried first.
struct reading {
    uint64_t readable_pages[KNOWN_PAGES];
};

static uint64_t field_read(uint64_t base, enum python_field field, struct reading *reading)
{
    uint64_t address = base + offsets[field], aligned = address & -(uint64_t)WORD, page = address / PAGE_BYTES;
    uint64_t *known = &reading->readable_pages[page % KNOWN_PAGES];
    if (base < PAGE_BYTES || !page || (*known != page && !sys_readable(aligned)))
        return 0;
    *known = page;
    return *(const uint64_t *)aligned >> (address - aligned) * 8;
}

static uint64_t stack_read(void)
{
    uint64_t thread = Py_IsInitialized() ? (uint64_t)PyGILState_GetThisThreadState() : 0;
    struct reading *reading = &(struct reading){0};
    uint64_t frame = minor == 11 || minor == 12
                         ? field_read(field_read(thread, THREAD_ENTRY, reading), ENTRY_FRAME, reading)
                         : field_read(thread, THREAD_FRAME, reading);
    struct wire_script_stack stack;
    stack.count = 0;
    for (int i = 0; frame && i < FRAMES_VISITED_MAX && stack.count < WIRE_SCRIPT_DEPTH; i++) {
        bool is_mark = minor >= 12 && (uint8_t)field_read(frame, FRAME_OWNER, reading) >= PYTHON_OWNER_OF_MARKS;
        uint64_t code = is_mark ? 0 : field_read(frame, FRAME_CODE, reading) & -(uint64_t)WORD;
        uint64_t instruction = field_read(frame, FRAME_INSTRUCTION, reading);
        if (code)
            stack.frames[stack.count++] =
                (struct wire_script_frame){code, minor < 11 ? (uint32_t)instruction : instruction,
                                           field_read(code, CODE_NAME, reading) + field_read(code, CODE_FILE, reading) +
                                               field_read(code, CODE_LINES, reading)};
        frame = field_read(frame, FRAME_PREVIOUS, reading);
    }
    size_t size = offsetof(struct wire_script_stack, frames) + stack.count * sizeof *stack.frames;
    return stack.count ? faultline_private_services.intern_words((const uint64_t *)&stack, size / WORD) : 0;
}

bool python_stacks_start(void)
{
    const char *number = text_past(Py_GetVersion(), "3.");
    minor = number ? (int)number_parse(&number, 10) : 0;
    const struct python_version *version = python_version(minor);
    if (!version || !_PyRuntime)
        return false;
    for (int field = 0; field < PYTHON_FIELD_COUNT; field++) {
        int64_t offset = version->layout[field];
        offsets[field] = offset < 0 ? *(const uint64_t *)(_PyRuntime - offset) : (uint64_t)offset;
    }
    python_head_size = minor < 13 ? 2 * WORD : offsets[OBJECT_HEAD_SIZE];
    // These follow all the entries that we use, so they are elsewhere in a build that has moved any.
    if (minor >= 13 && offsets[OBJECT_TYPE] != python_head_size - WORD)
        return false;
    *faultline_private_services.script_stack_source = stack_read;
    return true;
}
