#include "core/target/proc.h"

#include "core/base/file.h"
#include "core/base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <linux/capability.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PROC_FILE_MAX = 256 << 20 };

struct buffer proc_read(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int descriptor = open(arena_vprintf(arena, format, arguments), O_RDONLY | O_CLOEXEC);
    va_end(arguments);
    struct buffer content = buffer_in(arena);
    if (descriptor >= 0 && !descriptor_read(descriptor, PROC_FILE_MAX, &content))
        buffer_cut(&content, 0);
    if (descriptor >= 0)
        close(descriptor);
    return content;
}

int64_t proc_number(const char *path, const char *label)
{
    SCOPED_ARENA(arena);
    const char *found = strstr(proc_read(arena, "%s", path).text, label);
    return found ? strtoll(found + strlen(label), NULL, 10) : 0;
}

int process_inner_id(int tid)
{
    SCOPED_ARENA(arena);
    const char *ids = proc_status_field(arena, tid, "NSpid"), *last = strrchr(ids, '\t');
    return *ids ? (int)strtol(last ? last : ids, NULL, 10) : tid;
}

int ptrace_scope(void)
{
    return (int)proc_number("/proc/sys/kernel/yama/ptrace_scope", "");
}

static const char *link_read(struct arena *arena, const char *link)
{
    char path[PATH_MAX] = "";
    if (readlink(link, path, sizeof path - 1) <= 0)
        return NULL;
    path_strip_deleted(path);
    return arena_strdup(arena, path);
}

const char *process_executable(struct arena *arena, int tid)
{
    return link_read(arena, arena_printf(arena, "/proc/%d/exe", tid));
}

const char *process_thread_name(struct arena *arena, int tid)
{
    return text_trim(arena, proc_read(arena, "/proc/%d/comm", tid).text);
}

int process_memory_open(int tid)
{
    SCOPED_ARENA(arena);
    return open(arena_printf(arena, "/proc/%d/mem", tid), O_RDONLY | O_CLOEXEC);
}

int process_open(struct target *target, const struct mapping *mapping)
{
    struct arena *arena = target->arena;
    struct error ignored;
    int tid = target->threads.items[0].tid;
    if (text_equal(mapping->path, target->executable))
        return file_open(arena_printf(arena, "/proc/%d/exe", tid), &ignored);
    if (!mapping->deleted) // through its own root, which may be a container's
        return file_open(arena_printf(arena, "/proc/%d/root%s", tid, mapping->path), &ignored);
    return file_open(arena_printf(arena, "/proc/%d/map_files/%" PRIx64 "-%" PRIx64, tid, mapping->start, mapping->end),
                     &ignored);
}

int process_open_proc(struct target *target, const char *name)
{
    return open(arena_printf(target->arena, "/proc/%d/%s", target->threads.items[0].tid, name), O_RDONLY | O_CLOEXEC);
}

// Without the capability to trace, root may ask about a process of its own only if that is dumpable.
bool root_process_is_undumpable(int tid)
{
    SCOPED_ARENA(arena);
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct own[_LINUX_CAPABILITY_U32S_3], fewer[_LINUX_CAPABILITY_U32S_3];
    if (!text_starts(proc_status_field(arena, tid, "Uid"), "0\t0\t") || syscall(SYS_capget, &header, own) != 0)
        return false;
    memcpy(fewer, own, sizeof fewer);
    fewer[CAP_TO_INDEX(CAP_SYS_PTRACE)].effective &= ~(uint32_t)CAP_TO_MASK(CAP_SYS_PTRACE);
    syscall(SYS_capset, &header, fewer);
    bool is_refused = syscall(SYS_get_robust_list, tid, &(void *){0}, &(size_t){0}) != 0 && errno == EPERM;
    bool may_ask_at_all = syscall(SYS_get_robust_list, 0, &(void *){0}, &(size_t){0}) == 0;
    syscall(SYS_capset, &header, own);
    return is_refused && may_ask_at_all;
}

const char *proc_status_field(struct arena *arena, int tid, const char *name)
{
    const char *start = arena_printf(arena, "\n%s:\t", name),
               *line = strstr(proc_read(arena, "/proc/%d/status", tid).text, start);
    return line ? arena_strndup(arena, line + strlen(start), strcspn(line + strlen(start), "\n")) : "";
}

bool process_has_signal_in(int tid, const char *set, int signal)
{
    SCOPED_ARENA(arena);
    return strtoull(proc_status_field(arena, tid, set), NULL, 16) >> (signal - 1) & 1;
}

struct thread_ids process_thread_ids(struct arena *arena, int pid)
{
    struct thread_ids ids = {0};
    DIR *tasks = opendir(arena_printf(arena, "/proc/%d/task", pid));
    for (const struct dirent *entry; tasks && (entry = readdir(tasks));)
        if (entry->d_name[0] != '.')
            VECTOR_PUSH(arena, &ids, (int)strtol(entry->d_name, NULL, 10));
    if (tasks)
        closedir(tasks);
    return ids;
}

void process_describe_to(struct target *target, int memory)
{
    struct arena *arena = target->arena;
    int tid = target->threads.items[0].tid; // the main thread may have exited
    target->is_live = true;
    target_set_mappings(target, proc_read(arena, "/proc/%d/maps", tid).text);
    struct buffer arguments = proc_read(arena, "/proc/%d/cmdline", tid);
    target->argv = target_strings(target, arguments.text, arguments.length);
    struct buffer environment = proc_read(arena, "/proc/%d/environ", tid);
    target->first_environment = target_strings(target, environment.text, environment.length);
    target->executable = process_executable(arena, tid);
    target->cwd = link_read(arena, arena_printf(arena, "/proc/%d/cwd", tid));
    // The kernel gives an undumpable process's files to root.
    struct stat folder, file;
    target->is_private = stat(arena_printf(arena, "/proc/%d", tid), &folder) == 0 && fstat(memory, &file) == 0 &&
                         folder.st_uid != file.st_uid;
}
