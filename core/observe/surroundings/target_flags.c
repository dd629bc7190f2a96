#include "core/base/text.h"
#include "core/debuginfo/build_flags.h"
#include "core/observe/surroundings/surroundings.h"

#include <signal.h>
#include <strings.h>

static bool asks_for_extension(const char *flag, const char *extension)
{
    if (text_starts(flag, "-march=") && architecture.model_has_extension)
        return architecture.model_has_extension(text_after(flag, "-march="), extension);
    if (text_starts(flag, "-march=") || text_starts(flag, "-mcpu="))
        return !text_among(flag, "-march=armv8-a -mcpu=generic");
    if (text_equal(extension, "AVX-512"))
        return text_equal(flag, "-mavx512f");
    return extension && text_starts(flag, "-m") && strcasecmp(flag + 2, extension) == 0;
}

void examine_target_flags(struct examination *examination)
{
    struct report *report = examination->report;
    struct arena *arena = examination->arena;
    if (report->kind != KIND_ILLEGAL_INSTRUCTION || !report->seen.instruction.mnemonic ||
        report->seen.signal.number != SIGILL)
        return;
    uint64_t address = stack_frame_address(examination->stack.frames.items);
    const struct image *image = space_image_at(examination->space, address);
    uint8_t code[INSTRUCTION_MAX];
    struct seen_target_flags seen = {.where = report->witness};
    if (architecture.instruction_extension &&
        space_read_constant(examination->space, image, address, code, sizeof code))
        seen.extension = architecture.instruction_extension(code, sizeof code);
    const struct place *function = image ? module_function_place(image->module, address - image->bias) : NULL;
    struct unit_build build = function ? function_build(arena, function) : (struct unit_build){0};
    struct strings asking = {0};
    // Where the processor's extensions have names here, an instruction of none is not the compiler's doing.
    bool may_be_compilers = seen.extension || !architecture.instruction_extension;
    FOR_EACH (flag, &build.flags)
        if (may_be_compilers && build.source && asks_for_extension(*flag, seen.extension))
            VECTOR_PUSH(arena, &asking, *flag);
    seen.flags = asking.count ? strings_join(arena, &asking, " ") : NULL;
    seen.unit = build.source;
    if (seen.extension || seen.flags)
        report->seen.target_flags = seen;
}
