#include "core/observe/kernel_core.h"

#include "core/base/path.h"
#include "core/base/text.h"
#include "core/target/proc.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define UNKNOWN "*"
#define FIRST_PID_NAMESPACE_INODE 0xeffffffcU

// The kernel keeps a name from making folders.
static const char *name_escape(struct arena *arena, const char *name)
{
    if (!name)
        return UNKNOWN;
    if (!*name || text_among(name, ". .."))
        return arena_printf(arena, "!%s", *name ? name + 1 : "");
    return text_replace(arena, name, "/", "!");
}

static const char *specifier_expand(struct arena *arena, char letter, const struct core_subject *subject)
{
    switch (letter) {
    case '%':
        return "%";
    case 'P':
    case 'I':
        return subject->has_global_ids ? arena_printf(arena, "%d", letter == 'P' ? subject->pid : subject->tid)
                                       : UNKNOWN;
    case 'p':
    case 'i':
        return arena_printf(arena, "%d", letter == 'p' ? subject->pid : subject->tid);
    case 's':
        return arena_printf(arena, "%d", subject->signal);
    case 'e':
        return name_escape(arena, subject->thread_name);
    case 'E':
        return name_escape(arena, subject->executable);
    case 'h':
        return name_escape(arena, subject->host);
    default:
        return letter ? UNKNOWN : "";
    }
}

const char *core_pattern_expand(struct arena *arena, const char *pattern, const struct core_subject *subject)
{
    struct buffer path = buffer_in(arena);
    bool has_pid = false;
    for (const char *at = pattern; *at; at++) {
        if (*at != '%') {
            buffer_add_bytes(&path, at, 1);
            continue;
        }
        buffer_add(&path, specifier_expand(arena, at[1], subject));
        has_pid |= at[1] == 'p';
        at += at[1] != '\0';
    }
    if (subject->appends_pid && !has_pid)
        buffer_printf(&path, ".%d", subject->pid);
    return path.text;
}

static const char *file_of(struct examination *examination, const char *pattern)
{
    const struct target *target = examination->target;
    struct arena *arena = examination->arena;
    struct stat namespace;
    char host[HOST_NAME_MAX + 1];
    struct core_subject subject = {.pid = target->pid,
                                   .tid = target->dying_thread.tid,
                                   .signal = target->dying_thread.signal,
                                   .has_global_ids = stat("/proc/self/ns/pid", &namespace) == 0 &&
                                                     namespace.st_ino == FIRST_PID_NAMESPACE_INODE,
                                   .appends_pid = proc_number("/proc/sys/kernel/core_uses_pid", ""),
                                   .thread_name = target->dying_thread.name,
                                   .executable = target->executable,
                                   .host = gethostname(host, sizeof host) == 0 ? host : NULL};
    const char *name = core_pattern_expand(arena, pattern, &subject);
    if (!*name || (*name != '/' && !target->cwd))
        return NULL;
    const char *path =
        *name == '/' ? name : arena_printf(arena, "%s/%s", text_equal(target->cwd, "/") ? "" : target->cwd, name);
    struct stat present;
    bool is_in_the_way = lstat(path, &present) == 0 && S_ISDIR(present.st_mode); // it would replace any other file
    return !is_in_the_way && faccessat(AT_FDCWD, path_folder(arena, path), W_OK | X_OK, AT_EACCESS) == 0 ? path : NULL;
}

void examine_kernel_core(struct examination *examination)
{
    const struct target *target = examination->target;
    struct arena *arena = examination->arena;
    if (!target->dying_thread.may_dump_core || target->is_private || target->is_emulated)
        return;
    struct buffer pattern = proc_read(arena, "/proc/sys/kernel/core_pattern");
    if (!text_ends(pattern.text, "\n"))
        return;
    buffer_cut(&pattern, pattern.length - 1);
    const char *text = NULL;
    if (*pattern.text == '|' || *pattern.text == '@') { // a program, or a socket
        const char *receiver = pattern.text + strspn(pattern.text, "|@ ");
        receiver = arena_strndup(arena, receiver, strcspn(receiver, " "));
        text = arena_printf(arena, "The kernel's core goes to %s%s.", receiver,
                            text_ends(receiver, "/systemd-coredump") ? "; `coredumpctl debug` opens it"
                                                                     : ", which may keep it");
    } else if ((text = file_of(examination, pattern.text))) {
        text = arena_printf(arena, "The kernel's core goes to %s", text);
    }
    if (text)
        report_add_note(examination->report, (struct note){.kind = NOTE_KERNEL_CORE, .text = text});
}
