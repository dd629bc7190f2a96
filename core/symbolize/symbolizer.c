#include "core/symbolize/symbolizer.h"

#include "core/arch/architecture.h"
#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/debuginfo/names.h"
#include "core/symbolize/log_frames.h"
#include "core/symbolize/log_signal.h"
#include "core/symbolize/lookup.h"
#include "core/symbolize/placement.h"

#include <string.h>

// A long log may name any number of modules, and each open one costs descriptors and memory.
enum { OPEN_MODULES_MAX = 128, SOURCES_MAX = 4096 };

struct symbolizer {
    struct arena *arena; // of the open modules
    const struct debug_search *search;
    const struct strings *binaries;
    struct table modules, sources;
    struct running_workers running;
    struct report *report;
    struct line_policy policy;
    struct strings other_builds; // modules of this report whose files do not fit it
};

static void symbolizer_release(void *symbolizer)
{
    arena_destroy(((struct symbolizer *)symbolizer)->arena);
}

struct symbolizer *symbolizer_create(struct arena *arena, const struct debug_search *search,
                                     const struct strings *binaries)
{
    struct symbolizer *symbolizer =
        arena_copy(arena, &(struct symbolizer){.arena = arena_create(), .search = search, .binaries = binaries},
                   sizeof *symbolizer);
    arena_defer(arena, symbolizer_release, symbolizer);
    return symbolizer;
}

static const char *file_choose(const struct symbolizer *symbolizer, const char *path, const char *build_id)
{
    struct arena *arena = symbolizer->arena;
    const char *by_name = NULL, *root = symbolizer->search->sysroot;
    FOR_EACH (binary, symbolizer->binaries) {
        if (build_id && text_equal(file_build_id(arena, *binary), build_id))
            return *binary;
        by_name = text_equal(path_name(*binary), path_name(path)) ? *binary : by_name;
    }
    if (by_name && !(build_id && text_equal(file_build_id(arena, path), build_id)))
        return by_name;
    // The kernel's log gives only a file name.
    const char *system =
        strchr(path, '/') || file_exists(path) ? path : arena_printf(arena, "%s/%s", architecture.library_folder, path);
    const char *rooted = root && *system == '/' ? arena_printf(arena, "%s%s", root, system) : system;
    if (file_exists(rooted))
        return *rooted == '/' ? rooted : path_join(arena, path_current_directory(arena), rooted);
    return path;
}

static struct lookup *lookup_for(struct symbolizer *symbolizer, const char *path, const char *build_id)
{
    // ThreadSanitizer gives only a file name.
    const char *program = symbolizer->report->process.executable;
    if (program && text_equal(path, path_name(program)))
        path = program;
    void **slot = table_text_slot(symbolizer->arena, &symbolizer->modules,
                                  arena_printf(symbolizer->report->arena, "%s %s", build_id ? build_id : "", path));
    if (!*slot) {
        const char *file = arena_strdup(symbolizer->arena, file_choose(symbolizer, path, build_id));
        struct module *module = module_open(symbolizer->arena, file, file_open(file, &(struct error){0}),
                                            arena_strdup(symbolizer->arena, build_id), symbolizer->search);
        // A download has a deadline of its own.
        *slot =
            lookup_create(module, symbolizer->search->server ? 0 : symbolizer->search->seconds, &symbolizer->running);
    }
    return *slot;
}

static bool offset_settle(struct module *module, struct frame *frame)
{
    if (frame->offset_base == OFFSET_IN_FUNCTION) {
        uint64_t start = module_symbol_address(module, frame->function, false);
        frame->offset += start;
        return start;
    }
    if (frame->offset_base == OFFSET_FROM_FIRST_MAPPING) {
        frame->offset += module->segments.count ? module->segments.items[0].address & -(uint64_t)PAGE_BYTES : 0;
        return true;
    }
    if (frame->offset_base == OFFSET_IN_PROCESS)
        return false;
    struct code_segment code;
    if (frame->offset_base == OFFSET_ADDRESS || !module_code_segment(module, &code))
        return frame->offset_base == OFFSET_ADDRESS;
    frame->offset +=
        frame->offset_base == OFFSET_IN_FILE ? code.address - code.file_offset : code.address & -(uint64_t)PAGE_BYTES;
    return frame->offset - code.address < code.size;
}

// Debuggers and valgrind shorten source paths, and UBSan names no function. The program's debug info has both.
static void source_complete(struct symbolizer *symbolizer, struct frame *frame)
{
    struct arena *arena = symbolizer->report->arena;
    struct strings programs = *symbolizer->binaries;
    programs.capacity = 0;
    if (symbolizer->report->process.executable)
        VECTOR_PUSH(arena, &programs, symbolizer->report->process.executable);
    FOR_EACH (program, &programs) {
        int line = frame->function ? 0 : frame->line;
        void **slot = table_text_slot(symbolizer->arena, &symbolizer->sources,
                                      arena_printf(arena, "%s %s %d", *program, frame->file, line));
        if (!*slot) {
            struct source_match match = lookup_source(lookup_for(symbolizer, *program, NULL), frame->file, line);
            *slot = arena_copy(symbolizer->arena, &match, sizeof match);
        }
        const struct source_match *found = *slot;
        if (found->file) {
            frame->file = found->file;
            frame->function = frame->function ? frame->function : found->function;
            return;
        }
    }
}

static struct lookup *frame_lookup(struct symbolizer *symbolizer, const struct frame *frame)
{
    bool is_open = !frame->file && frame->module && (frame->offset || frame->offset_base) &&
                   symbolizer->modules.count < (size_t)OPEN_MODULES_MAX * 2;
    // A saved report knew its build ids, so without one the file may since have been rebuilt.
    return is_open && (frame->build_id || !symbolizer->report->fingerprint)
               ? lookup_for(symbolizer, frame->module, frame->build_id)
               : NULL;
}

static void frames_place(struct frames *frames, struct origin *origin, void *argument)
{
    (void)origin;
    struct symbolizer *symbolizer = argument;
    struct strings tried = {0};
    bool has_unplaced = false, has_placed = false;
    FOR_EACH (frame, frames) {
        const char *path = frame->offset_base == OFFSET_IN_PROCESS ? frame->module : NULL;
        has_unplaced |= frame->offset_base == OFFSET_IN_PROCESS && !path;
        struct lookup *lookup = path && !strings_contain(&tried, path) ? frame_lookup(symbolizer, frame) : NULL;
        if (!lookup)
            continue;
        VECTOR_PUSH(symbolizer->report->arena, &tried, path);
        if (policy_wants_lines(&symbolizer->policy, lookup_module(lookup)))
            frames_place_in(frames, lookup_module(lookup), path);
    }
    if (!has_unplaced)
        return;
    FOR_EACH (binary, symbolizer->binaries)
        has_placed |= frames_place_in(frames, lookup_module(lookup_for(symbolizer, *binary, NULL)), NULL);
    if (!has_placed && !frames->items[0].function && !frames->items[0].module && symbolizer->report->signal)
        report_note(symbolizer->report, "The innermost frames have no names, and may be yours too.");
    if (!has_placed)
        report_note_missing_lines(symbolizer->report, NULL, "%s",
                                  symbolizer->binaries->count
                                      ? "No --binary fits the names and addresses of this trace."
                                      : "The log does not name the program. For lines, point at it with --binary.");
}

// For logs that give both an offset and a name. libc's functions go by too many names.
static bool is_misnamed(struct symbolizer *symbolizer, struct frame frame)
{
    bool has_both = frame.offset_base == OFFSET_FROM_FIRST_MAPPING && frame.function && !frame.build_id;
    const struct lookup *lookup = has_both ? frame_lookup(symbolizer, &frame) : NULL;
    struct module *module = lookup ? lookup_module(lookup) : NULL;
    return module && module->elf && !path_is_libc(module->path) && policy_wants_lines(&symbolizer->policy, module) &&
           offset_settle(module, &frame) && module_contradicts_name(module, frame.offset, frame.function);
}

// With no build id to go by, a file still shows itself to be another build if a return address follows no call.
static struct strings other_builds_find(struct symbolizer *symbolizer)
{
    struct report *report = symbolizer->report;
    const struct frames *frames = report_frames(report);
    struct strings others = {0};
    FOR_EACH (frame, frames)
        if (is_misnamed(symbolizer, *frame))
            strings_add_once(report->arena, &others, frame->module);
    // A leak's stack comes from frame pointers, and may hold junk.
    for (size_t i = 1; i < frames->count && report->tool != TOOL_LEAK_SANITIZER; i++) {
        struct frame frame = frames->items[i];
        const struct lookup *lookup = frame.build_id ? NULL : frame_lookup(symbolizer, &frame);
        struct module *module = lookup ? lookup_module(lookup) : NULL;
        bool is_libc = module && path_is_libc(frame.module);
        if (!module || module_is_foreign(module) ||
            !(frame.offset_base ? module->segments.count > 0
                                : module_bytes(module, frame.offset, &(size_t){0}) != NULL) ||
            !offset_settle(module, &frame) || module_has_call_ending_at(module, frame.offset) ||
            frame_is_trampoline(module, &frame))
            continue;
        bool follows_user = !frame_may_be_interrupted(report, frames, &frames->items[i]);
        if (follows_user || (is_libc && text_equal(frame.function, "__libc_start_main")))
            strings_add_once(report->arena, &others, frame.module);
    }
    return others;
}

static void failure_note(struct symbolizer *symbolizer, const struct module *module, const struct frame *frame)
{
    struct report *report = symbolizer->report;
    bool matters = !text_equal(frame->function, "_start") && policy_wants_lines(&symbolizer->policy, module);
    if (module->problem && (matters || report->fingerprint))
        report_note_missing_lines(report, frame->module, "%s", module->problem);
    else if (matters && !report->fingerprint)
        report_note_missing_lines(
            report, frame->module, "%s %s; point at the one that ran with --binary.", frame->module,
            module->elf ? "is another build, as its code does not fit the trace" : "was not found");
}

static void frame_add_lines(struct symbolizer *symbolizer, struct frames *resolved, struct lookup *lookup,
                            struct frame frame)
{
    struct module *module = lookup_module(lookup);
    struct report *report = symbolizer->report;
    frame.offset_base = OFFSET_ADDRESS;
    frame.is_located = false;
    if (!resolved->count && !report->fingerprint)
        trap_identify(report, module, &frame);
    bool with_lines = policy_wants_lines(&symbolizer->policy, module);
    const struct places *places = with_lines ? lookup_places(lookup, frame.offset) : NULL;
    if (with_lines)
        places_explain(report, module, places);
    frames_resolve(report, resolved, module, places, &frame);
    if (!frame.build_id && resolved->items[resolved->count - 1].file && !report->process.argv.count)
        report_note(report, "The log gives no build id, so %s is taken to be the build that ran.",
                    path_name(module->path));
}

static void stack_resolve(struct frames *frames, struct origin *origin, void *argument)
{
    (void)origin;
    struct symbolizer *symbolizer = argument;
    struct report *report = symbolizer->report;
    struct frames resolved = {0};
    bool is_log = !report->fingerprint, follows_trampoline = false;
    FOR_EACH (original, frames) {
        struct frame frame = *original;
        struct lookup *lookup = frame_lookup(symbolizer, &frame);
        struct module *module = lookup ? lookup_module(lookup) : NULL;
        bool is_settled = module && module_has_any_file(module) &&
                          !strings_contain(&symbolizer->other_builds, frame.module) && offset_settle(module, &frame);
        if (frame.function && is_log && !text_ends(frame.file, ".go")) // "main.(*order).sum" has no parameters to drop
            frame.function = name_from_symbol(report->arena, name_shorten(report->arena, frame.function));
        if (is_settled && is_log && frame_is_interrupted(report, frames, original, module, &frame)) {
            handler_drop(report, &resolved);
            follows_trampoline = true;
        }
        bool is_trampoline = is_settled && is_log && frame_is_trampoline(module, &frame);
        frame.offset += follows_trampoline && frame.offset;
        if (is_trampoline) {
            handler_drop(report, &resolved);
        } else if (is_settled) {
            frame_add_lines(symbolizer, &resolved, lookup, frame);
        } else {
            if (module)
                failure_note(symbolizer, module, &frame);
            if (frame.offset_base != OFFSET_ADDRESS && frame.offset_base != OFFSET_FROM_FIRST_MAPPING)
                frame.offset = 0;
            if (is_log && frame.file && (*frame.file != '/' || !frame.function))
                source_complete(symbolizer, &frame);
            VECTOR_PUSH(report->arena, &resolved, frame);
        }
        follows_trampoline = is_trampoline;
    }
    *frames = resolved;
    if (is_log) {
        frames_drop_hooks(frames);
        log_frames_attribute(report, frames);
    }
}

void symbolizer_resolve(struct symbolizer *symbolizer, struct report *report, struct line_policy policy)
{
    if (symbolizer->modules.count > OPEN_MODULES_MAX || symbolizer->sources.count > SOURCES_MAX) {
        arena_destroy(symbolizer->arena);
        symbolizer->arena = arena_create();
        symbolizer->modules = symbolizer->sources = (struct table){0};
        symbolizer->running = (struct running_workers){0};
    }
    symbolizer->report = report;
    symbolizer->policy = policy;
    report_each_stack(report, frames_place, symbolizer);
    symbolizer->other_builds = other_builds_find(symbolizer);
    report_each_stack(report, stack_resolve, symbolizer);
    if (report->culprit && !report->fingerprint) {
        if (*report->culprit->file != '/')
            source_complete(symbolizer, report->culprit);
        log_frames_start_at(&report_thread(report)->frames, report->culprit);
    }
}
