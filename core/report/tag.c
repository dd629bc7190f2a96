#include "core/report/tag.h"

#include "core/base/text.h"
#include "preload/wire/records.h"

#include <string.h>

bool tag_find(struct arena *arena, const char *text, struct tag *tag)
{
    for (const char *start = text; (start = strstr(start, "{{")); start++) {
        const char *type = start + 2, *space = type + strcspn(type, " {}\n"), *name = space + (*space == ' ');
        const char *end = name + strcspn(name, "{}\n");
        if (space > type && *space == ' ' && end > name && *name != ' ' && text_starts(end, "}}") &&
            end - type < 2L * WIRE_NAME_MAX) {
            *tag = (struct tag){start, end + 2, arena_strndup(arena, type, (size_t)(space - type)),
                                arena_strndup(arena, name, (size_t)(end - name))};
            return true;
        }
    }
    return false;
}
