#include "core/dump/selection.h"

#include "core/base/clock.h"

void selection_allow(struct selection *selection, size_t eighths)
{
    selection->limit = selection->pages.count + (selection->capacity - selection->pages.count) * eighths / 8;
}

bool selection_is_full(const struct selection *selection)
{
    return selection->pages.count >= selection->limit || clock_now_ns() > selection->deadline_ns;
}

static void unchanged_add(struct selection *selection, uint64_t start, uint64_t end)
{
    struct ranges *unchanged = &selection->unchanged;
    if (unchanged->count && unchanged->items[unchanged->count - 1].end == start)
        unchanged->items[unchanged->count - 1].end = end;
    else
        VECTOR_PUSH(selection->arena, unchanged, {start, end});
}

static void page_take(struct selection *selection, uint64_t page)
{
    void **slot = table_slot(selection->arena, &selection->taken, page / PAGE_BYTES);
    if (!*slot)
        VECTOR_PUSH(selection->arena, &selection->pages, page);
    *slot = selection;
}

void selection_take(struct selection *selection, struct range range)
{
    const struct area *area = NULL;
    for (uint64_t page = range.start & -(uint64_t)PAGE_BYTES; page < range.end; page += PAGE_BYTES) {
        if (!area || page >= area->mapping.end)
            area = area_at(selection->areas, page);
        if (!area || area->is_excluded)
            continue;
        if (!area->changed_bytes && !(area->has_elf_header && page == area->mapping.start)) {
            unchanged_add(selection, page, area->mapping.end);
            page = area->mapping.end - PAGE_BYTES;
        } else if (!page_has_changed(selection->areas, area, page)) {
            unchanged_add(selection, page, page + PAGE_BYTES);
        } else if (selection_is_full(selection)) {
            return;
        } else if (area->mapping.readable) {
            page_take(selection, page);
        }
    }
}
