#include "core/runtime/python/python.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/runtime/python/calls.h"
#include "core/runtime/python/locals.h"
#include "core/runtime/python/lock.h"

// The loader gives the program's own symbols precedence. A host that links Python in need not export any.
static const struct image *interpreter_find(struct examination *examination, uint64_t *runtime)
{
    struct space *space = examination->space;
    const struct image *program = NULL;
    FOR_EACH (mapping, &examination->target->mappings)
        if (!program && mapping->executable && text_equal(mapping->path, examination->target->executable))
            program = space_image_at(space, mapping->start);
    size_t size;
    if (program && module_section(program->module, ".PyRuntime", runtime, &size)) {
        *runtime += program->bias;
        return program;
    }
    const struct image *library = NULL;
    FOR_EACH (mapping, &examination->target->mappings)
        if (!library && mapping->executable && mapping->path && path_is_python(mapping->path) &&
            image_export(space_image_at(space, mapping->start), "Py_IsInitialized"))
            library = space_image_at(space, mapping->start);
    *runtime = image_export(program, "_PyRuntime");
    *runtime = *runtime ? *runtime : image_export(library, "_PyRuntime");
    return library || !*runtime ? library : program;
}

static uint64_t interpreter_symbol(const struct image *image, const char *name)
{
    uint64_t address = image_export(image, name);
    if (address || image_export(image, "Py_IsInitialized"))
        return address;
    address = module_symbol_address(image->module, name, false);
    return address ? image->bias + address : 0;
}

// 0 for a version before 3.9, or after the last of 3. Those before 3.11 are known by the functions that they added.
static int minor_version(struct examination *examination, const struct image *image)
{
    uint64_t variable = interpreter_symbol(image, "Py_Version"), version = 0;
    if (variable && space_read_constant(examination->space, image, variable, &version, sizeof version))
        return version >> 24 == 3 ? (int)(version >> 16 & 0xff) : 0;
    if (interpreter_symbol(image, "PyCodec_Unregister"))
        return 10;
    return interpreter_symbol(image, "PyFrame_GetBack") ? 9 : 0;
}

static void *python_detect(struct examination *examination)
{
    uint64_t runtime = 0;
    const struct image *image = interpreter_find(examination, &runtime);
    struct python *python = image && runtime ? python_open(examination->arena, examination->target, runtime,
                                                           minor_version(examination, image))
                                             : NULL;
    if (image && !python)
        report_note(examination->report,
                    "No Python frames are shown: Faultline reads CPython 3.%d to 3.%d, and this is another.",
                    python_oldest_minor(), python_newest_minor());
    if (!python)
        return NULL;
    python->image = image;
    if (!python->is_gil_locked && !python->is_free_threaded)
        examination->report->seen.wait.free_lock = PYTHON_LOCK;
    return python;
}

static bool python_runs_in(struct examination *examination, const struct target_thread *thread)
{
    SCOPED_ARENA(scratch);
    return python_calls_of(examination->interpreter_state, scratch, thread).list.count;
}

static struct report_values python_locals(struct examination *examination, const struct frame *frame, size_t limit)
{
    const char *line = excerpt_line(frame->source, frame->line);
    return python_frame_values(examination->interpreter_state, frame->script_frame,
                               line ? python_without_comment(examination->arena, line) : NULL, limit,
                               &examination->secrets);
}

const struct interpreter cpython = {
    .language = "python",
    .name = "Python",
    .owns_module = path_is_python,
    .detect = python_detect,
    .runs_in = python_runs_in,
    .weave = python_frames_weave,
    .weave_recorded = python_recorded_weave,
    .read_exception = python_exception_read,
    .check_lock = python_lock_check,
    .locals = python_locals,
    .map_generated = cython_frame_map,
    .role = python_frame_role,
    .package = python_package,
    .hide_library_code = python_executed_text_hide,
    .rerun = python_rerun,
    .without_comment = python_without_comment,
    .underline = python_underline,
    .is_heading = python_is_heading,
    .heading_fits = python_heading_fits,
    .callee_spell = python_callee_spell,
};
