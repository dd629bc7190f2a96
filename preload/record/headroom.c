#include "preload/record/headroom.h"

#include "preload/crash/line.h"
#include "preload/crash/sys.h"

#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>

// Nothing tells how many processes a user has, so any small RLIMIT_NPROC counts as near.
enum { SMALL_PROCESS_LIMIT = 256, SPARE_PROCESSES = 16, TEXT_BYTES = 2048 };

bool next_child_may_be_init(void)
{
    // Before the new namespace has a process, older kernels have a link that leads nowhere.
    const char *link = "/proc/thread-self/ns/pid_for_children";
    char own[32] = "", childrens[32] = "";
    long file = SYS_OPEN(link, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    if (file < 0)
        return false;
    SYS(close, file);
    SYS_READLINK("/proc/thread-self/ns/pid", own, sizeof own - 1);
    SYS_READLINK(link, childrens, sizeof childrens - 1);
    return strcmp(own, childrens) != 0;
}

static uint64_t limit_read(int resource)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    SYS(prlimit64, 0, resource, NULL, &limit);
    return limit.rlim_cur;
}

static void text_read(const char *path, char *text, size_t capacity)
{
    long file = SYS_OPEN(path, O_RDONLY | O_CLOEXEC), size = file < 0 ? 0 : SYS(read, file, text, capacity - 1);
    text[size > 0 ? size : 0] = '\0';
    if (file >= 0)
        SYS(close, file);
}

// 0 for "max", and if there is no such file.
static uint64_t group_number(struct line folder, const char *name)
{
    char text[32];
    line_add(&folder, name);
    text_read(folder.text, text, sizeof text);
    return number_parse(&(const char *){text}, 10);
}

// The group and each above it. `group` ends at a newline.
static bool group_is_nearly_full(const char *mount, const char *group)
{
    char text[TEXT_BYTES];
    struct line folder = LINE_IN(text);
    line_add(&folder, mount);
    for (; group; group++) {
        bool is_end = !*group || *group == '\n';
        uint64_t limit = is_end || *group == '/' ? group_number(folder, "/pids.max") : 0;
        if (limit && limit < group_number(folder, "/pids.current") + SPARE_PROCESSES)
            return true;
        if (is_end)
            break;
        line_add(&folder, (char[]){*group, '\0'});
    }
    return false;
}

bool processes_are_scarce(void)
{
    char groups[TEXT_BYTES];
    text_read("/proc/self/cgroup", groups, sizeof groups);
    return limit_read(RLIMIT_NPROC) <= SMALL_PROCESS_LIMIT ||
           group_is_nearly_full("/sys/fs/cgroup/pids", text_past(groups, ":pids:")) ||
           group_is_nearly_full("/sys/fs/cgroup", text_past(groups, "0::"));
}

bool memory_is_limited(void)
{
    return limit_read(RLIMIT_AS) != RLIM_INFINITY || limit_read(RLIMIT_DATA) != RLIM_INFINITY;
}
