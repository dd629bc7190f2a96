#include "core/base/buffer.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/runtime/shim/records.h"

enum { CHAIN_MAX = 4096, SCOPES_MAX = 256, CONTEXTS_MAX = 32 };

struct chain_entry {
    struct wire_link record;
    const char *text;
};

struct links VECTOR_OF(struct chain_entry);

// The latest comes first.
static struct links chain_read(struct examination *examination, uint64_t address, size_t limit)
{
    struct links links = {0};
    for (struct chain_entry link;
         links.count < limit && target_read(examination->target, address, &link.record, sizeof link.record);
         address = link.record.parent) {
        link.text = target_string(examination->target, examination->arena, address + sizeof link.record, WIRE_NAME_MAX);
        if (!link.text)
            break;
        VECTOR_PUSH(examination->arena, &links, link);
    }
    return links;
}

static const char *scope_text(struct examination *examination, uint64_t address)
{
    struct links links = chain_read(examination, address, SCOPES_MAX);
    struct buffer text = buffer_in(examination->arena);
    size_t open = 0;
    if (links.count && links.items[links.count - 1].record.parent)
        buffer_add(&text, "...");
    for (size_t i = links.count; i-- > 0;) {
        bool is_transform = links.items[i].record.type == WIRE_LINK_TRANSFORM;
        buffer_printf(&text, "%s%s%s", text.length && !open ? "/" : "", links.items[i].text, is_transform ? "(" : "");
        open += is_transform;
        if (!is_transform || i == 0) {
            buffer_repeat(&text, ')', open);
            open = 0;
        }
    }
    return text.length ? text.text : NULL;
}

// __FILE__ is as the compiler was given it. The debug info of a function in that file has the whole path.
static const char *excluded_file(struct examination *examination, const struct chain_entry *link)
{
    const struct image *image = space_image_at(examination->space, link->record.subject);
    struct frames frames = {0};
    if (image && policy_wants_lines(&examination->policy, image->module))
        frames_resolve(examination->report, &frames, image->module,
                       places_look_up(image->module, link->record.subject - image->bias),
                       &(struct frame){.offset = link->record.subject - image->bias});
    // The library may be gone, and another in its place.
    const char *file = frames.count ? frames.items[frames.count - 1].file : NULL;
    return file && text_equal(path_name(file), path_name(link->text)) ? file : NULL;
}

static void paths_read(struct examination *examination, uint64_t address, struct strings *paths)
{
    struct links links = chain_read(examination, address, CHAIN_MAX);
    FOR_EACH (link, &links) {
        const char *path = link->record.type == WIRE_LINK_SOURCE_FILE ? excluded_file(examination, link) : NULL;
        if (path || *link->text)
            VECTOR_PUSH(examination->arena, paths,
                        path ? path : path_join(examination->arena, examination->target->start_directory, link->text));
    }
}

// The header's own inline function is no frame of anyone's.
static struct frames callers_read(struct examination *examination, uint64_t stack)
{
    struct frames frames = records_frames(examination, stack);
    if (frames.count > 1 && frames.items->file && text_equal(path_name(frames.items->file), "faultline.h"))
        frames = (struct frames){frames.items + 1, frames.count - 1, 0};
    return frames;
}

void records_origin(struct examination *examination, uint64_t address, struct origin *origin)
{
    struct wire_origin record;
    if (!target_read(examination->target, address, &record, sizeof record))
        return;
    origin->frames = callers_read(examination, record.stack);
    paths_read(examination, record.chains[WIRE_FILTERS], &origin->filters);
    paths_read(examination, record.chains[WIRE_SOURCE_MAPS], &origin->source_maps);
    if (examination->hides_names)
        return;
    origin->scope = scope_text(examination, record.chains[WIRE_SCOPES]);
    struct links contexts = chain_read(examination, record.chains[WIRE_CONTEXTS], CONTEXTS_MAX);
    for (size_t i = contexts.count; i-- > 0;)
        VECTOR_PUSH(
            examination->arena, &origin->contexts,
            {.text = contexts.items[i].text, .frames = records_frames(examination, contexts.items[i].record.subject)});
}

void examine_exclusions(struct examination *examination)
{
    struct report *report = examination->report;
    struct wire_thread thread = records_thread(examination->target);
    paths_read(examination, records_process(examination->target).exclusions, &report->excluded_paths);
    paths_read(examination, thread.chains[WIRE_FILTERS], &report->excluded_paths);
    paths_read(examination, thread.chains[WIRE_SOURCE_MAPS], &report->source_maps);
}

void examine_origins(struct examination *examination)
{
    struct report *report = examination->report;
    struct wire_thread thread = records_thread(examination->target);
    struct wire_push push;
    examine_exclusions(examination);
    if (target_read(examination->target, thread.push, &push, sizeof push) && push.origin) {
        struct origin origin = {
            .role = ROLE_DEFINED, .is_pushed = true, .push_frames = records_frames(examination, push.stack)};
        if (!examination->hides_names)
            origin.name =
                target_string(examination->target, examination->arena, thread.push + sizeof push, WIRE_NAME_MAX);
        if (origin.name && !*origin.name)
            origin.name = NULL;
        records_origin(examination, push.origin, &origin);
        VECTOR_PUSH(examination->arena, &report->origins, origin);
    }
    records_add_origin(examination, ROLE_THREAD_CREATED, thread.creation);
    if (thread.unbalanced_pops)
        report_note(report,
                    "This thread popped more scopes, contexts or origins than it pushed, so some may be missing.");
    examine_tagged_objects(examination, report->message);
    examine_tagged_objects(examination, report->seen.exception.text);
}
