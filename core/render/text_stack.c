// Stacks: the user's frames in full, and the rest counted.
#include "core/base/path.h"
#include "core/base/table.h"
#include "core/base/text.h"
#include "core/render/writer.h"

#include <string.h>

enum {
    CONTEXT_FRAMES = 2,
    NAME_COLUMN_MIN = 4,
    NAME_COLUMN_MAX = 64,
    LABEL_COLUMNS = 60,
    ROWS_MAX = 24,
    ROWS_AT_END = 4,
    THREAD_GROUPS_MAX = 6,
    THREAD_FRAMES_MAX = 3
};

// A frame, or a line that stands for some.
struct row {
    const struct frame *frame;
    const char *text;
    int64_t weight;
};

struct listing {
    struct writer *writer;
    const struct frames *frames;
    struct rows VECTOR_OF(struct row) rows;
};

static void hidden_add(struct listing *listing, size_t start, size_t end, bool names_entry)
{
    struct arena *arena = listing->writer->arena;
    // The repeats of the interpreter's frames lie further out, between the script's calls.
    bool is_inside_script = !start && end < listing->frames->count && frame_is_script(&listing->frames->items[end]) &&
                            listing->frames->items[end].repeats;
    int64_t count = 0;
    for (const struct frame *frame = listing->frames->items + start; frame < listing->frames->items + end; frame++)
        count += is_inside_script ? 1 : frame_weight(frame);
    if (!count || (start && frames_go_without_saying(listing->frames, start, end)))
        return;
    struct strings owners = frames_owners(listing->writer, listing->frames, start, end);
    const char *entry = names_entry ? frames_callee(listing->frames, end) : NULL;
    const char *where = owners.count > 2 ? arena_printf(arena, "%s, %s and others", owners.items[0], owners.items[1])
                                         : strings_join(arena, &owners, " and ");
    VECTOR_PUSH(arena, &listing->rows,
                {NULL,
                 arena_printf(arena, "%s in %s%s%s", text_count(arena, (uint64_t)count, "frame"), where,
                              entry ? ", through " : "", entry ? entry : ""),
                 count});
}

static void recursion_add(struct listing *listing, size_t start, size_t end)
{
    struct arena *arena = listing->writer->arena;
    size_t first_row = listing->rows.count;
    int64_t total = 0, hidden = 0;
    for (const struct frame *frame = listing->frames->items + start; frame < listing->frames->items + end; frame++) {
        total += frame_weight(frame);
        hidden += frame->user ? 0 : frame_weight(frame);
        size_t row = first_row;
        while (row < listing->rows.count && !frame_same_place(listing->rows.items[row].frame, frame))
            row++;
        if (frame->user && row == listing->rows.count)
            VECTOR_PUSH(arena, &listing->rows, {frame, NULL, 0});
        if (frame->user)
            listing->rows.items[row].weight += frame_weight(frame);
    }
    if (hidden)
        VECTOR_PUSH(arena, &listing->rows,
                    {NULL,
                     arena_printf(arena, "%s between those calls, in a recursion of %s",
                                  text_count(arena, (uint64_t)hidden, "framework frame"),
                                  text_count(arena, (uint64_t)total, "frame")),
                     hidden});
}

static void rows_build(struct listing *listing, const struct frame *culprit)
{
    const struct frames *frames = listing->frames;
    const struct frame *first_user = frames_first_user(frames);
    size_t index = first_user ? (size_t)(first_user - frames->items) : 0;
    // The frames just below the user's call say what it was doing. With no user frame, show the innermost.
    size_t shown_from = index > CONTEXT_FRAMES ? index - CONTEXT_FRAMES : 0;
    if (!first_user)
        index = frames->count < CONTEXT_FRAMES * 3 ? frames->count : CONTEXT_FRAMES * 3;
    else if (!culprit || listing->writer->report->kind == KIND_ERROR || frame_is_script(first_user))
        shown_from = index;
    hidden_add(listing, 0, shown_from, shown_from == index);
    for (size_t i = shown_from; i < index; i++)
        VECTOR_PUSH(listing->writer->arena, &listing->rows, {&frames->items[i], NULL, frame_weight(&frames->items[i])});

    for (size_t end; index < frames->count; index = end) {
        const struct frame *frame = &frames->items[index];
        if (!frame->user) {
            for (end = index; end < frames->count && !frames->items[end].user;)
                end++;
            hidden_add(listing, index, end, true);
        } else if ((end = frames_recursion_end(frames, index)) > index) {
            recursion_add(listing, index, end);
        } else {
            VECTOR_PUSH(listing->writer->arena, &listing->rows, {frame, NULL, 1});
            end = index + 1;
        }
    }
}

static void rows_shorten(struct listing *listing)
{
    struct rows *rows = &listing->rows;
    if (rows->count <= ROWS_MAX + 1)
        return;
    struct row *gap = rows->items + ROWS_MAX - ROWS_AT_END, *tail = rows->items + rows->count - ROWS_AT_END;
    int64_t count = 0;
    for (const struct row *row = gap; row < tail; row++)
        count += row->weight;
    *gap = (struct row){NULL,
                        arena_printf(listing->writer->arena, "%s; frames=all lists them",
                                     text_count(listing->writer->arena, (uint64_t)count, "more frame")),
                        count};
    memmove(gap + 1, tail, ROWS_AT_END * sizeof *tail);
    rows->count = ROWS_MAX + 1;
}

// The folder that the user's files share, where they do not lie below the starting directory.
static const char *common_folder(const struct listing *listing)
{
    const char *folder = NULL;
    int count = 0;
    FOR_EACH (row, &listing->rows) {
        const char *file = row->frame && row->frame->user ? row->frame->file : NULL;
        if (!text_starts(file, "/"))
            continue;
        if (path_relative(listing->writer->folder, file) != file)
            return NULL;
        folder = count++ ? folder : path_folder(listing->writer->arena, file);
        while (!path_below(folder, file) && !text_equal(folder, "/"))
            folder = path_folder(listing->writer->arena, folder);
    }
    return count > 1 && !text_equal(folder, "/") ? folder : NULL;
}

const char *function_label(struct arena *arena, const char *function)
{
    const char *name = text_printable(arena, function ? function : "??");
    if (text_width(name) > LABEL_COLUMNS && *name != '<')
        name = name_without_arguments(arena, name);
    return text_fit(arena, name, LINE_COLUMNS - LABEL_COLUMNS / 2);
}

const char *frame_label(struct writer *writer, const struct frame *frame)
{
    return arena_printf(writer->arena, "%s (%s)", function_label(writer->arena, frame->function),
                        frame_place(writer->arena, frame, writer->folder));
}

static const char *row_name(struct writer *writer, const struct frame *frame)
{
    const char *name = text_printable(writer->arena, frame->function ? frame->function : "??");
    return text_fit(writer->arena, arena_printf(writer->arena, "%s%s", frame->user ? "  " : "    ", name),
                    LINE_COLUMNS);
}

static void frame_print(struct writer *writer, const struct row *row, size_t column, const char *folder)
{
    const struct frame *frame = row->frame;
    const char *name = row_name(writer, frame), *place = frame_place(writer->arena, frame, folder);
    if (frame->interrupted) {
        print(writer, DIM, "    ... a signal arrived here");
        print_end_line(writer);
    }
    if (!frame->user && frame->file && *place == '/' && !writer->style.all_frames)
        place = path_name(place);
    print(writer, frame->user ? CYAN : DIM, "%s", name);
    size_t width = text_width(name);
    if (width > column) { // too long for the column, so its place goes below
        print_end_line(writer);
        width = 0;
    }
    print(writer, frame->user ? PLAIN : DIM, "%*s  %s", (int)(column - width), "", place);
    if (frame->generated_file)
        print(writer, DIM, " (generated as %s:%d)", path_relative(folder, frame->generated_file),
              frame->generated_line);
    if (row->weight > 1)
        print(writer, DIM, " (%s)", text_count(writer->arena, (uint64_t)row->weight, "time"));
    else if (frame->inlined || frame->tail_call)
        print(writer, DIM, "%s", frame->inlined ? " (inlined)" : " (tail call)");
}

void print_stack(struct writer *writer, const char *heading, const struct frames *frames, const struct frame *culprit)
{
    struct listing listing = {writer, frames, {0}};
    if (!frames->count)
        return;
    if (writer->style.all_frames) {
        FOR_EACH (frame, frames)
            VECTOR_PUSH(writer->arena, &listing.rows, {frame, NULL, frame_weight(frame)});
    } else {
        rows_build(&listing, culprit);
        rows_shorten(&listing);
    }
    size_t column = NAME_COLUMN_MIN;
    FOR_EACH (row, &listing.rows) {
        size_t width = row->frame ? text_width(row_name(writer, row->frame)) : 0;
        column = width > column && width <= NAME_COLUMN_MAX ? width : column;
    }
    const char *folder = common_folder(&listing);
    print_gap(writer);
    print(writer, PLAIN, "%s, innermost first%s%s%s:", heading, folder ? " (under " : "", folder ? folder : "",
          folder ? ")" : "");
    print_end_line(writer);
    FOR_EACH (row, &listing.rows) {
        if (row->frame)
            frame_print(writer, row, column, folder ? folder : writer->folder);
        else
            print(writer, DIM, "    ... %s", row->text);
        print_end_line(writer);
        if (writer->style.all_frames && row->frame && row->frame != culprit)
            print_frame_details(writer, row->frame);
    }
}

struct thread_group {
    const struct thread *first;
    size_t count;
};

// `limit` bounds the frames named.
static const char *thread_outline(struct writer *writer, const struct thread *thread, size_t limit)
{
    struct strings parts = {0};
    const char *callee = NULL;
    FOR_EACH (frame, &thread->frames) {
        if (!frame->user || parts.count > limit)
            continue;
        if (!parts.count)
            callee = frames_callee(&thread->frames, (size_t)(frame - thread->frames.items));
        VECTOR_PUSH(writer->arena, &parts, parts.count == limit ? "..." : frame_label(writer, frame));
    }
    if (!parts.count)
        return "in framework code only";
    const char *chain = strings_join(writer->arena, &parts, " < ");
    if (callee && !frame_is_script(frames_first_user(&thread->frames)))
        callee = name_without_arguments(writer->arena, callee);
    return callee && limit != SIZE_MAX ? arena_printf(writer->arena, "in %s < %s", callee, chain)
                                       : arena_printf(writer->arena, "in %s", chain);
}

void print_other_threads(struct writer *writer)
{
    struct arena *arena = writer->arena;
    struct table indexes = {0};
    struct VECTOR_OF(struct thread_group) groups = {0};
    FOR_EACH (thread, &writer->report->threads) {
        if (thread->crashed)
            continue;
        void **slot = table_text_slot(arena, &indexes, thread_outline(writer, thread, SIZE_MAX));
        if (!*slot) {
            VECTOR_PUSH(arena, &groups, {thread, 0});
            *slot = (void *)groups.count;
        }
        groups.items[(size_t)*slot - 1].count++;
    }
    size_t left_out = 0;
    for (size_t i = 0; i < groups.count; i++) {
        const struct thread_group *group = &groups.items[i];
        const char *who = text_count(arena, group->count, "other thread");
        if (writer->style.all_frames) {
            print_stack(writer, arena_printf(arena, "%s like thread %d", who, group->first->tid), &group->first->frames,
                        NULL);
        } else if (i < THREAD_GROUPS_MAX) {
            print(writer, PLAIN, "%s %s", who, thread_outline(writer, group->first, THREAD_FRAMES_MAX));
            print_end_line(writer);
        } else {
            left_out += group->count;
        }
    }
    if (left_out) {
        print(writer, DIM, "... %s; frames=all lists them", text_count(arena, left_out, "more thread"));
        print_end_line(writer);
    }
}
