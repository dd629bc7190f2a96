#include "core/commands/run/descendants.h"

#include "core/base/clock.h"
#include "core/target/proc.h"
#include "preload/wire/notices.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// Fields of /proc/PID/stat, counted from the state, which follows the name.
enum { FIELD_STATE = 0, FIELD_PARENT = 1, FIELD_THREADS = 17, FIELD_START = 19 };

enum { START_SLACK_NS = 10 * 1000 * 1000 };

// What was below this process before its command was.
static struct descendants inherited;
static int command;

static double boot_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// Its pid is 0 if there is no such process.
static struct descendant process_describe(int pid, bool *has_ended)
{
    SCOPED_ARENA(arena);
    const char *name_end = strrchr(proc_read(arena, "/proc/%d/stat", pid).text, ')');
    struct strings fields = strings_split(arena, name_end && name_end[1] ? name_end + 2 : "", ' ');
    if (fields.count <= FIELD_START)
        return (struct descendant){0};
    // A zombie with threads is a process whose main thread has exited.
    *has_ended = *fields.items[FIELD_STATE] == 'Z' && strtol(fields.items[FIELD_THREADS], NULL, 10) <= 1;
    uint64_t start_ticks = strtoull(fields.items[FIELD_START], NULL, 10);
    return (struct descendant){pid, (int)strtol(fields.items[FIELD_PARENT], NULL, 10), start_ticks,
                               boot_seconds() - (double)start_ticks / (double)sysconf(_SC_CLK_TCK),
                               .has_children = false};
}

int process_parent(int pid)
{
    return process_describe(pid, &(bool){false}).parent;
}

static bool is_inherited(const struct descendant *process)
{
    FOR_EACH (old, &inherited)
        if (old->pid == process->pid && old->start_ticks == process->start_ticks)
            return true;
    return false;
}

// The orphans of an inherited process come to us as well. Only the environment tells them from the command's.
static bool is_foreign_orphan(const struct descendant *process)
{
    SCOPED_ARENA(arena);
    const char *key = run_folder_key(getenv(RUN_FOLDER_VARIABLE));
    if (!inherited.count || !key || process->parent != getpid() || process->pid == command)
        return false;
    struct buffer environment = proc_read(arena, "/proc/%d/environ", process->pid);
    return !memmem(environment.text, environment.length, key, strlen(key));
}

void tree_note_command(int pid)
{
    command = pid;
}

void tree_adopt_orphans(struct arena *arena)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0)
        inherited = tree_list(arena);
}

bool tree_has_child(int pid, int64_t *forked_ns)
{
    struct descendant process = process_describe(pid, &(bool){false});
    *forked_ns = process.pid ? clock_now_ns() - (int64_t)(process.age * NS_PER_SECOND) - START_SLACK_NS : 0;
    // We may only have been tracing it.
    return !process.pid || (process.parent == getpid() && !is_inherited(&process));
}

static struct descendants tree_read(struct arena *arena, bool takes_ended)
{
    struct descendants all = {0}, tree = {0};
    DIR *folder = opendir("/proc");
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        bool has_ended = false;
        int pid = (int)strtol(entry->d_name, NULL, 10);
        struct descendant process = pid ? process_describe(pid, &has_ended) : (struct descendant){0};
        if (process.pid && (takes_ended || !has_ended) && !is_inherited(&process) && !is_foreign_orphan(&process))
            VECTOR_PUSH(arena, &all, process);
    }
    if (folder)
        closedir(folder);
    for (size_t next = 0; next <= tree.count && tree.count <= all.count; next++) {
        FOR_EACH (process, &all) {
            if (process->parent != (next ? tree.items[next - 1].pid : getpid()))
                continue;
            VECTOR_PUSH(arena, &tree, *process);
            if (next)
                tree.items[next - 1].has_children = true;
        }
    }
    return tree;
}

struct descendants tree_list(struct arena *arena)
{
    return tree_read(arena, false);
}

struct descendants tree_list_with_ended(struct arena *arena)
{
    return tree_read(arena, true);
}
