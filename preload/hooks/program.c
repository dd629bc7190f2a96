#include "preload/hooks/program.h"

#include "preload/crash/notice.h"
#include "preload/hooks/environment.h"

#include <elf.h>
#include <fcntl.h>
#include <unistd.h>

static bool is_32_bit(const char *path, bool may_be_script)
{
    char head[128] = "";
    long file = SYS_OPEN(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (file < 0)
        return false;
    NOTICE_SYS(pread64, file, head, sizeof head - 1, 0); // which takes nothing from a pipe
    SYS(close, file);
    if (!may_be_script || strncmp(head, "#!", strlen("#!")) != 0)
        return strncmp(head, ELFMAG, SELFMAG) == 0 && head[EI_CLASS] == ELFCLASS32;
    char *interpreter = head + strlen("#!") + (head[strlen("#!")] == ' '), *end = interpreter;
    while (*end > ' ')
        end++;
    *end = '\0';
    return is_32_bit(interpreter, false);
}

// The kernel answers a bad pointer with an error. Most lie in the page of the one before.
static bool is_readable(const void *address, uint64_t *known_page)
{
    uint64_t page = (uint64_t)address & -(uint64_t)PAGE_BYTES;
    if (!page || (page != *known_page && !sys_readable(page)))
        return false;
    *known_page = page;
    return true;
}

static bool words_are_readable(char *const *words)
{
    uint64_t list_page = 0, text_page = 0;
    for (; words; words++) {
        if (!is_readable(words, &list_page))
            return false;
        if (!*words)
            break;
        if (!is_readable(*words, &text_page))
            return false;
    }
    return true;
}

// `run` may be in another directory. `folder` ends at a colon.
static bool candidate_try(struct line *path, const char *folder, const char *file)
{
    size_t folder_length = 0;
    while (folder[folder_length] && folder[folder_length] != ':')
        folder_length++;
    path->length = 0;
    if (*(folder_length ? folder : file) != '/' && SYS(getcwd, path->text, path->capacity) > 0) {
        path->length = strlen(path->text);
        line_add(path, "/");
    }
    for (size_t i = 0; i < folder_length; i++)
        line_add(path, (char[]){folder[i], '\0'});
    line_add(path, folder_length ? "/" : "");
    line_add(path, file);
    return NOTICE_SYS(faccessat, AT_FDCWD, path->text, X_OK) == 0;
}

static bool path_find(const struct program *program, struct line *path)
{
    const char *start = program->folder && *program->file != '/' ? program->folder : NULL;
    if (!program->is_sought || text_past(program->file, "/"))
        return (!start || *start) && candidate_try(path, start ? start : "", program->file);
    char *const *entry = environment_entry(environ, "PATH=");
    for (const char *folder = entry ? *entry + strlen("PATH=") : "/bin:/usr/bin"; folder;
         folder = text_past(folder, ":"))
        if (candidate_try(path, folder, program->file))
            return true;
    return false;
}

static void word_add(struct line *text, const char *word)
{
    if (text->length + 1 + strnlen(word, text->capacity) >= text->capacity) {
        text->capacity = text->length + 1; // no later word may take its place
        return;
    }
    text->length++;
    line_add(text, word);
}

static __attribute__((noinline)) void library_path_add(const struct program *program, struct wire_notice *notice)
{
    enum { FOLDER_BYTES_MAX = 256 };
    char *const *entry = environment_entry(program->environment, "LD_LIBRARY_PATH=");
    char folder[FOLDER_BYTES_MAX];
    if (entry)
        notice_add_library_path(notice, *entry + strlen("LD_LIBRARY_PATH="),
                                !program->folder && SYS(getcwd, folder, sizeof folder) > 0 ? folder : NULL);
}

enum program_fitness program_describe(const struct program *program, struct wire_notice *notice)
{
    notice_start(notice, NOTICE_START);
    struct line text = LINE_IN(notice->text);
    if (!is_readable(program->file, &(uint64_t){0}) || !words_are_readable(program->arguments) ||
        !words_are_readable(program->environment) || !path_find(program, &text))
        return PROGRAM_IS_MISSING;
    notice->flags = environment_flags(program->environment);
    bool would_refuse = (notice->flags & NOTICE_LACKS_SHIM_FILE) || (!notice->flags && is_32_bit(notice->text, true));
    for (char *const *word = program->arguments; word && *word; word++)
        word_add(&text, *word);
    notice->number = text.length + 1;
    library_path_add(program, notice);
    return would_refuse ? PROGRAM_WOULD_REFUSE_SHIM : PROGRAM_IS_FIT;
}

void program_describe_self(struct wire_notice *notice)
{
    notice_start(notice, NOTICE_START);
    SYS_READLINK("/proc/self/exe", notice->text, sizeof notice->text - 1);
    notice->number = strlen(notice->text) + 1;
    notice->flags = NOTICE_LIBRARY_PATH_IS_CUT; // the loader has done its work anyway
}
