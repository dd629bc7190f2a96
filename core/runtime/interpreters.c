#include "core/base/text.h"
#include "core/runtime/runtime.h"

const struct interpreter *const interpreters[] = {&cpython, NULL};

const struct interpreter *interpreter_of(const struct frame *frame)
{
    FOR_EACH_INTERPRETER (row)
        if (frame && text_equal(frame->language, (*row)->language))
            return *row;
    return NULL;
}

const struct interpreter *frame_syntax(const struct frame *frame)
{
    return frame->syntax ? frame->syntax : interpreter_of(frame);
}

const struct interpreter *interpreter_of_module(const char *path)
{
    FOR_EACH_INTERPRETER (row)
        if (path && (*row)->owns_module(path))
            return *row;
    return NULL;
}

enum frame_role frame_role(const struct frame *frame)
{
    FOR_EACH_INTERPRETER (row)
        if ((*row)->role(frame) != FRAME_IS_ORDINARY)
            return (*row)->role(frame);
    return FRAME_IS_ORDINARY;
}

void examine_interpreter(struct examination *examination)
{
    FOR_EACH_INTERPRETER (row)
        if (!examination->interpreter && (examination->interpreter_state = (*row)->detect(examination)))
            examination->interpreter = *row;
}

void examine_lock_misuse(struct examination *examination)
{
    if (examination->interpreter)
        examination->interpreter->check_lock(examination);
}
