#include "core/base/path.h"

#include "core/base/text.h"
#include "core/base/vector.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *path_normalise(struct arena *arena, const char *path)
{
    char *result = arena_alloc(arena, strlen(path) + 2), *end = result;
    if (*path == '/')
        *end++ = '/';
    char *floor = end; // ".." removes nothing before this
    for (size_t size; *path; path += size + (path[size] == '/')) {
        size = strcspn(path, "/");
        bool is_up = size == 2 && text_starts(path, "..");
        if (size == 0 || (size == 1 && *path == '.') || (is_up && end == floor && *result == '/'))
            continue;
        if (is_up && end > floor) {
            while (end > floor && *--end != '/')
                continue;
            continue;
        }
        if (end > result && end[-1] != '/')
            *end++ = '/';
        end = mempcpy(end, path, size);
        if (is_up)
            floor = end;
    }
    if (end == result)
        *end++ = '.';
    *end = '\0';
    return result;
}

char *path_join(struct arena *arena, const char *folder, const char *path)
{
    return path_normalise(arena,
                          *path == '/' || !folder || !*folder ? path : arena_printf(arena, "%s/%s", folder, path));
}

char *path_real(struct arena *arena, const char *path)
{
    return arena_adopt(arena, realpath(path, NULL));
}

char *path_folder(struct arena *arena, const char *path)
{
    return path_join(arena, path, "..");
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_below(const char *folder, const char *path)
{
    const char *rest = folder && *folder ? text_after(path, folder) : NULL;
    if (!rest || !*rest || rest[-1] == '/')
        return rest;
    return *rest == '/' ? rest + 1 : NULL;
}

const char *path_relative(const char *folder, const char *path)
{
    const char *rest = text_equal(folder, "/") ? NULL : path_below(folder, path);
    return rest && *rest ? rest : path;
}

char *path_current_directory(struct arena *arena)
{
    return arena_adopt(arena, getcwd(NULL, 0));
}

char *path_installed(struct arena *arena, const char *relative)
{
    const char *self = path_real(arena, "/proc/self/exe");
    return path_join(arena, path_join(arena, self ? self : "/usr/bin/faultline", "../.."), relative);
}

bool path_is_libc(const char *path)
{
    return path && (text_starts(path_name(path), "libc.so") || text_starts(path_name(path), "libc-2."));
}

bool path_is_loader(const char *path)
{
    return path && text_starts(path_name(path), "ld-");
}

bool path_is_shim(const char *path)
{
    return path && text_starts(path_name(path), "libfaultline");
}

bool path_is_interpreter(const char *path)
{
    static const char *const names[] = {"perl", "ruby", "node", "nodejs", "php", "lua", "luajit", "tcl", "tclsh"};
    const char *file = path_name(path), *name = text_starts(file, "lib") ? file + strlen("lib") : file;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *version = text_after(name, names[i]);
        const char *rest = version ? version + strspn(version, "0123456789.-") : NULL;
        if (rest && (name == file ? !*rest : text_starts(rest, "so")))
            return true;
    }
    return false;
}
