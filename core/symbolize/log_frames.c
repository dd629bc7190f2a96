#include "core/symbolize/log_frames.h"

#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/report/allocator.h"

#include <dlfcn.h>
#include <string.h>

static bool is_libc_export(const char *function)
{
    static void *libc;
    if (!libc)
        libc = dlopen("libpthread.so.0", RTLD_LAZY); // it brings libc, and before 2.34 holds a part of it
    return function && dlsym(libc, function);
}

static bool is_libc_function(const char *function)
{
    return text_starts(function, "__") || text_starts(function, "_IO_") || text_starts(function, "_int_") ||
           text_starts(function, "_dl_") || text_equal(function, "(below main)") ||
           text_among(function, "start_thread clone3 msort_with_tmp") || allocator_role(function) == ALLOCATOR_INNER ||
           is_libc_export(function);
}

// A frame with a line often names no module, and a system library's sources are known only by a short relative path.
static const char *module_guess(const struct frame *frame)
{
    if (frame_is_script(frame) || text_ends(frame->file, ".rs") || text_ends(frame->file, ".go"))
        return NULL;
    if (!frame->file)
        return is_libc_function(frame->function) ? "libc.so.6" : NULL;
    if (text_starts(path_name(frame->file), "vg_replace_"))
        return "/usr/libexec/valgrind";
    if (*frame->file == '/' || file_exists(frame->file) || text_contains(frame->file, "sanitizer/"))
        return NULL;
    if (text_starts(frame->function, "std::") || text_starts(frame->function, "__gnu_cxx::") ||
        text_starts(frame->function, "__cxa_") || text_starts(frame->function, "__cxxabiv1::") ||
        text_contains(frame->file, "libstdc++"))
        return "libstdc++.so.6";
    return text_contains(frame->file, "sysdeps/") || is_libc_function(frame->function) ? "libc.so.6" : NULL;
}

// clang links its runtime into the program, without debug info, and its interceptors go by the names they replace.
static bool is_linked_runtime(const struct frame *frame)
{
    return !frame->file && frame->module && !text_contains(path_name(frame->module), ".so") &&
           (is_libc_export(frame->function) || allocator_role(frame->function) ||
            text_contains(frame->function, "__interceptor_") || text_starts(frame->function, "__asan_") ||
            text_starts(frame->function, "__tsan_"));
}

// libc's static functions are too many to list, but they share a source file or its folder with a caller that is known.
static bool is_beside_libc_caller(struct arena *arena, const struct frames *frames, size_t index)
{
    const struct frame *frame = &frames->items[index], *caller = frame + 1;
    if (index + 1 == frames->count || !caller->file || !path_is_libc(caller->module))
        return false;
    return text_equal(frame->file, caller->file) ||
           (strchr(frame->file, '/') && text_equal(path_folder(arena, frame->file), path_folder(arena, caller->file)));
}

void log_frames_attribute(const struct report *report, struct frames *frames)
{
    const char *runtime = NULL; // the module of the caller, if that is the runtime's
    for (size_t i = frames->count; i-- > 0;) {
        struct frame *frame = &frames->items[i];
        if (!frame->module)
            frame->module = module_guess(frame);
        if (frame->file && !frame->module && is_beside_libc_caller(report->arena, frames, i))
            frame->module = frames->items[i + 1].module;
        bool is_helper = runtime && !frame->file && text_equal(frame->module, runtime) &&
                         (text_starts(frame->function, "__") || text_ends(frame->function, "_common"));
        runtime = report->tool != TOOL_OTHER && (is_helper || is_linked_runtime(frame)) ? frame->module : NULL;
        if (runtime)
            *frame = (struct frame){.function = frame->function, .module = "libclang_rt.a", .address = frame->address};
    }
}

void log_frames_start_at(struct frames *frames, const struct frame *place)
{
    size_t start = 0;
    for (size_t i = 0; i + 1 < frames->count; i++)
        if (text_starts(frames->items[i].function, "__ubsan_handle_"))
            start = i + 1;
    *frames = (struct frames){frames->items + start, frames->count - start, 0};
    struct frame *first = frames->count ? frames->items : NULL;
    if (!first || (first->file && !text_equal(path_name(first->file), path_name(place->file))))
        return;
    first->file = first->file ? first->file : place->file;
    first->line = place->line;
    first->column = place->column;
}
