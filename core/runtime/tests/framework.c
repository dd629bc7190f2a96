#include "core/runtime/tests/framework.h"

#include "core/base/path.h"
#include "core/base/text.h"

#include <string.h>

uint64_t framework_symbol(struct examination *examination, const char *library, const char *name)
{
    struct image *image = space_image_named(examination->space, library);
    if (!image && examination->target->executable)
        image = space_image_named(examination->space, path_name(examination->target->executable));
    uint64_t address = image ? module_symbol_address(image->module, name, false) : 0;
    return address ? image->bias + address : 0;
}

const char *std_string_at(struct examination *examination, uint64_t address)
{
    uint64_t length = target_word(examination->target, address + WORD_SIZE);
    const char *text = length && length < NAME_MAX_BYTES
                           ? target_string(examination->target, examination->arena,
                                           target_word(examination->target, address), NAME_MAX_BYTES)
                           : NULL;
    return text && strlen(text) == length ? text : NULL;
}

const char *constant_text_at(struct examination *examination, uint64_t address)
{
    const struct mapping *mapping = target_mapping(examination->target, address);
    bool is_constant = mapping && mapping->path && !mapping->writable;
    return is_constant ? target_string(examination->target, examination->arena, address, NAME_MAX_BYTES) : NULL;
}

bool stack_mentions(const struct report *report, const char *prefix, const char *file)
{
    FOR_EACH (thread, &report->threads)
        FOR_EACH (frame, &thread->frames)
            if (text_starts(frame->function, prefix) || (frame->file && text_starts(path_name(frame->file), file)))
                return true;
    return false;
}
