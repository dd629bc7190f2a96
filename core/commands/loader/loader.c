// The loader stops at the first copy of a library. To hear of a later one, it is asked again without the way to the
// first.
#include "core/commands/loader/loader.h"

#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/debuginfo/names.h"

#include <string.h>

enum { ATTEMPTS_MAX = 8 };

static const char *source_of(const struct listed_library *library)
{
    return library && library->sources.count ? library->sources.items[library->sources.count - 1] : NULL;
}

static bool is_clean(const struct listing *listing)
{
    return listing->is_made && !listing->error.where;
}

// The library at fault is the one that the clean listing takes from elsewhere. With several, the message must name it.
static bool better_copy_record(const struct listing *failing, const struct listing *clean, struct seen_loader *seen)
{
    const struct listed_library *worse = NULL, *better = NULL;
    size_t changes = 0;
    FOR_EACH (library, &failing->libraries) {
        const struct listed_library *other = listing_find(clean, library->name);
        bool is_named =
            !seen->found || text_equal(path_name(seen->found), library->name) || text_equal(seen->found, library->path);
        if (other && other->path && !text_equal(other->path, library->path) && is_named) {
            worse = library;
            better = other;
            changes++;
        }
    }
    if (changes != 1)
        return false;
    seen->found = seen->found ? seen->found : worse->path;
    seen->found_through = source_of(worse);
    seen->better = better->path;
    seen->better_through = source_of(better);
    return true;
}

static bool library_path_shorten(struct arena *arena, struct listing_request request, const struct listing *failing,
                                 struct seen_loader *seen)
{
    struct strings folders =
                       request.library_path ? strings_split(arena, request.library_path, ':') : (struct strings){0},
                   used = {0};
    FOR_EACH (library, &failing->libraries)
        FOR_EACH (folder, &folders)
            if (text_equal(source_of(library), "LD_LIBRARY_PATH") &&
                file_exists(path_join(arena, path_join(arena, request.folder, *folder), library->name)))
                strings_add_once(arena, &used, *folder);
    // Each folder that has any of the libraries is left out alone, and then all together.
    for (size_t attempt = 0; used.count && attempt < used.count + (used.count > 1) && attempt < ATTEMPTS_MAX;
         attempt++) {
        struct strings kept = {0};
        FOR_EACH (folder, &folders)
            if (attempt < used.count ? !text_equal(*folder, used.items[attempt]) : !strings_contain(&used, *folder))
                VECTOR_PUSH(arena, &kept, *folder);
        request.library_path = kept.count ? strings_join(arena, &kept, ":") : NULL;
        struct listing other = listing_make(arena, &request);
        if (is_clean(&other) && better_copy_record(failing, &other, seen))
            return true;
    }
    return false;
}

// The program itself has no name there.
static bool own_paths_ignore(struct arena *arena, struct listing_request request, const struct listing *failing,
                             struct seen_loader *seen)
{
    struct strings owners = {0};
    bool is_used = false;
    VECTOR_PUSH(arena, &owners, "");
    FOR_EACH (library, &failing->libraries) {
        is_used |= text_contains(source_of(library), "PATH of ");
        if (library->path)
            VECTOR_PUSH(arena, &owners, library->path);
    }
    request.without_own_paths = strings_join(arena, &owners, ":");
    struct listing other = is_used ? listing_make(arena, &request) : (struct listing){0};
    return is_clean(&other) && better_copy_record(failing, &other, seen);
}

// A RUNPATH serves only the file that has it, so a library's own needs may lie unseen beside it, or beside the program.
static void neighbour_find(struct arena *arena, struct listing_request request, const struct listing *failing,
                           struct seen_loader *seen)
{
    struct strings folders = {0};
    VECTOR_PUSH(arena, &folders, path_folder(arena, request.program));
    FOR_EACH (library, &failing->libraries)
        if (library->path)
            strings_add_once(arena, &folders, path_folder(arena, path_join(arena, request.folder, library->path)));
    const char *given = request.library_path;
    FOR_EACH (folder, &folders) {
        const char *copy = path_join(arena, *folder, seen->name);
        request.library_path = given ? arena_printf(arena, "%s:%s", given, *folder) : *folder;
        struct listing other = !seen->better && file_exists(copy) ? listing_make(arena, &request) : (struct listing){0};
        seen->better = is_clean(&other) ? copy : seen->better;
    }
}

static const char *searched_text(struct arena *arena, const struct listed_library *library, const char *library_path)
{
    struct strings sources = {0};
    for (size_t i = 0; library && i < library->sources.count; i++) {
        const char *source = library->sources.items[i];
        strings_add_once(arena, &sources,
                         text_equal(source, "LD_LIBRARY_PATH") ? arena_printf(arena, "%s (%s)", source, library_path)
                                                               : source);
    }
    return sources.count ? strings_join(arena, &sources, ", ") : NULL;
}

struct seen_loader loader_examine(struct arena *arena, struct listing_request request)
{
    request.program = path_real(arena, request.program); // which $ORIGIN goes by
    struct listing listing = request.program ? listing_make(arena, &request) : (struct listing){0};
    struct seen_loader seen = listing.error;
    if (!seen.where)
        return seen;
    if (seen.failure == LOADER_LACKS_LIBRARY) {
        seen.searched = searched_text(arena, listing_find(&listing, seen.name), request.library_path);
        neighbour_find(arena, request, &listing, &seen);
    } else if (!library_path_shorten(arena, request, &listing, &seen) &&
               !own_paths_ignore(arena, request, &listing, &seen)) {
        seen.found_through = seen.found ? source_of(listing_find(&listing, path_name(seen.found))) : NULL;
    }
    if (seen.failure == LOADER_LACKS_SYMBOL)
        seen.name = name_from_symbol(arena, seen.name);
    const char **paths[] = {&seen.found, &seen.better};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        *paths[i] = *paths[i] ? path_relative(request.folder, path_normalise(arena, *paths[i])) : NULL;
    seen.needer = seen.needer ? path_name(seen.needer) : path_name(request.program);
    return seen;
}
