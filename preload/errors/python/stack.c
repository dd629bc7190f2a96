// This thread's Python frames, read without the interpreter's help, since they are also wanted inside malloc.
#include "preload/crash/line.h"
#include "preload/errors/errors.h"
#include "preload/errors/python/python.h"
#include "preload/wire/python_versions.h"

enum { WORD = sizeof(uint64_t), FRAMES_VISITED_MAX = 4 * WIRE_SCRIPT_DEPTH };

static int minor;
static uint64_t offsets[PYTHON_FIELD_COUNT];
uint64_t python_head_size;

// Unless this thread holds the GIL, another may be ending the interpreter and freeing its state.
static uint64_t field_read(uint64_t base, enum python_field field, bool is_safe)
{
    uint64_t address = base + offsets[field], aligned = address & -(uint64_t)WORD;
    return base && (is_safe || sys_readable(aligned)) ? *(const uint64_t *)aligned >> (address - aligned) * 8 : 0;
}

static uint64_t stack_read(void)
{
    uint64_t thread = Py_IsInitialized() ? (uint64_t)PyGILState_GetThisThreadState() : 0;
    bool is_safe = thread && PyGILState_Check();
    uint64_t frame = minor == 11 || minor == 12
                         ? field_read(field_read(thread, THREAD_ENTRY, is_safe), ENTRY_FRAME, is_safe)
                         : field_read(thread, THREAD_FRAME, is_safe);
    struct wire_script_stack stack;
    stack.count = 0;
    for (int i = 0; frame && i < FRAMES_VISITED_MAX && stack.count < WIRE_SCRIPT_DEPTH; i++) {
        bool is_mark = minor >= 12 && (uint8_t)field_read(frame, FRAME_OWNER, is_safe) >= PYTHON_OWNER_OF_MARKS;
        uint64_t code = is_mark ? 0 : field_read(frame, FRAME_CODE, is_safe) & -(uint64_t)WORD;
        uint64_t instruction = field_read(frame, FRAME_INSTRUCTION, is_safe);
        if (code)
            stack.frames[stack.count++] =
                (struct wire_script_frame){code, minor < 11 ? (uint32_t)instruction : instruction,
                                           field_read(code, CODE_NAME, is_safe) + field_read(code, CODE_FILE, is_safe) +
                                               field_read(code, CODE_LINES, is_safe)};
        frame = field_read(frame, FRAME_PREVIOUS, is_safe);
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
        int offset = version->layout[field];
        offsets[field] = offset < 0 ? *(const uint64_t *)(_PyRuntime - offset) : (uint64_t)offset;
    }
    python_head_size = minor < 13 ? 2 * WORD : offsets[OBJECT_HEAD_SIZE];
    // These follow all the entries that we use, so they are elsewhere in a build that has moved any.
    if (minor >= 13 && offsets[OBJECT_TYPE] != python_head_size - WORD)
        return false;
    *faultline_private_services.script_stack_source = stack_read;
    return true;
}
