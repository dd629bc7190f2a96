#include "core/commands/loader/listing.h"

#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/debuginfo/program.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SECONDS_MAX = 10, OUTPUT_BYTES_MAX = 16 << 20 };

static _Noreturn void loader_exec(struct arena *arena, const char *loader, const struct listing_request *request,
                                  int output)
{
    struct strings environment = strings_split(arena, "LD_TRACE_LOADED_OBJECTS=1 LD_DEBUG=libs", ' '), words = {0};
    if (request->library_path)
        VECTOR_PUSH(arena, &environment, arena_printf(arena, "LD_LIBRARY_PATH=%s", request->library_path));
    if (getenv("LD_PRELOAD"))
        VECTOR_PUSH(arena, &environment, arena_printf(arena, "LD_PRELOAD=%s", getenv("LD_PRELOAD")));
    if (request->binds_symbols) {
        VECTOR_PUSH(arena, &environment, "LD_WARN=1");
        VECTOR_PUSH(arena, &environment, "LD_BIND_NOW=1");
    }
    VECTOR_PUSH(arena, &environment, NULL);
    VECTOR_PUSH(arena, &words, loader);
    if (request->without_own_paths) {
        VECTOR_PUSH(arena, &words, "--inhibit-rpath");
        VECTOR_PUSH(arena, &words, request->without_own_paths);
    }
    VECTOR_PUSH(arena, &words, request->program);
    VECTOR_PUSH(arena, &words, NULL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGALRM, SIG_DFL);
    alarm(SECONDS_MAX);
    if (dup2(output, STDOUT_FILENO) >= 0 && dup2(output, STDERR_FILENO) >= 0 &&
        (!request->folder || chdir(request->folder) == 0))
        execve(loader, (char **)words.items, (char **)environment.items);
    _exit(EXIT_FAILURE);
}

static bool loader_run(struct arena *arena, const struct listing_request *request, struct buffer *output)
{
    const char *loader = program_trusted_loader(arena, request->program);
    int file = loader ? memfd_create("listing", MFD_CLOEXEC) : -1, status = 0;
    descriptor_defer_close(arena, file);
    pid_t child = file >= 0 ? fork() : -1;
    if (child == 0)
        loader_exec(arena, loader, request, file);
    return child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status) && lseek(file, 0, SEEK_SET) == 0 &&
           descriptor_read(file, OUTPUT_BYTES_MAX, output);
}

const struct listed_library *listing_find(const struct listing *listing, const char *library)
{
    FOR_EACH (listed, &listing->libraries)
        if (library && (text_equal(listed->name, library) || text_equal(listed->path, library)))
            return listed;
    return NULL;
}

// NULL unless both are there.
static const char *text_between(struct arena *arena, const char *text, const char *before, const char *after)
{
    const char *start = text_after(strstr(text, before), before), *end = start ? strstr(start, after) : NULL;
    return end ? arena_strndup(arena, start, (size_t)(end - start)) : NULL;
}

// "search path=/a:/b\t\t(RUNPATH from file ./app)"
static const char *source_read(struct arena *arena, const char *line)
{
    const char *label = text_between(arena, line, "\t\t(", ")"), *owner = label ? strstr(label, " from file ") : NULL;
    if (owner)
        return arena_printf(arena, "the %.*s of %s", (int)(owner - label), label,
                            path_name(owner + strlen(" from file ")));
    return text_equal(label, "system search path") ? "the system's folders" : label;
}

// It starts with the loader's pid.
static void debug_line_read(struct arena *arena, const char *line, struct listing *listing)
{
    struct listed_library *last =
        listing->libraries.count ? &listing->libraries.items[listing->libraries.count - 1] : NULL;
    const char *sought = text_between(arena, line, "\tfind library=", " [");
    const char *source = strstr(line, "\t search cache=")  ? "the loader's cache"
                         : strstr(line, "\t search path=") ? source_read(arena, line)
                                                           : NULL;
    if (sought)
        VECTOR_PUSH(arena, &listing->libraries, {.name = sought});
    else if (source && last)
        VECTOR_PUSH(arena, &last->sources, source);
}

// "\tlibz.so.1 => /lib/libz.so.1 (0x7f1c2e400000)"
static void library_line_read(struct arena *arena, const char *line, struct listing *listing)
{
    const char *name = text_between(arena, line, "\t", " => ");
    struct listed_library *library = (struct listed_library *)listing_find(listing, name);
    if (library)
        library->path = text_between(arena, line, " => ", " (0x");
    // The symbols that it would have had are missing too, so this comes first.
    if (text_ends(line, " => not found") && (!listing->error.where || listing->error.failure != LOADER_LACKS_LIBRARY))
        listing->error = (struct seen_loader){SEEN_LIVE, LOADER_LACKS_LIBRARY, .name = name};
}

static struct seen_loader error_line_read(struct arena *arena, const char *line, const char *program)
{
    const char *version = text_between(arena, line, ": version `", "' not found"),
               *symbol = text_between(arena, line, "undefined symbol: ", "\t");
    const char *refusal =
        text_after(strstr(line, "error while loading shared libraries: "), "error while loading shared libraries: ");
    const char *needer = text_between(arena, line, version ? "(required by " : "\t(", ")"),
               *reason = refusal ? strstr(refusal, ": ") : NULL;
    const char *rest = text_after(line, program);
    if (version && rest)
        return (struct seen_loader){SEEN_LIVE, LOADER_LACKS_VERSION, version, needer,
                                    .found = text_between(arena, rest, ": ", ": version `")};
    if (symbol)
        return (struct seen_loader){SEEN_LIVE, LOADER_LACKS_SYMBOL, arena_strndup(arena, symbol, strcspn(symbol, ",")),
                                    .needer = needer};
    if (reason)
        return (struct seen_loader){SEEN_LIVE, LOADER_REFUSES_FILE, reason + strlen(": "),
                                    .found = arena_strndup(arena, refusal, (size_t)(reason - refusal))};
    return (struct seen_loader){0};
}

struct listing listing_make(struct arena *arena, const struct listing_request *request)
{
    struct buffer output = buffer_in(arena);
    struct listing listing = {.is_made = loader_run(arena, request, &output)};
    struct strings lines = listing.is_made ? strings_split(arena, output.text, '\n') : (struct strings){0};
    FOR_EACH (line, &lines) {
        const char *after_pid = *line + strspn(*line, " 0123456789");
        if (text_starts(after_pid, ":\t"))
            debug_line_read(arena, after_pid, &listing);
        else if (**line == '\t')
            library_line_read(arena, *line, &listing);
        else if (!listing.error.where)
            listing.error = error_line_read(arena, *line, request->program);
    }
    return listing;
}
