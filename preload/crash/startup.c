#include "preload/crash/startup.h"

#include "preload/crash/reserve.h"
#include "preload/wire/notices.h"
#include "preload/wire/protocol.h"

#include <limits.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ARGUMENT_BYTES_MAX = 8 << 10, SYMBOLIC_LINKS_MAX = 16 };

struct startup startup;
struct wire_process process_record;
THREAD_LOCAL struct wire_thread thread_record;
// Lets `faultline core` and `attach` find the records.
EXPORT extern struct wire_process faultline_process __attribute__((alias("process_record")));

static size_t saved_size;

static char *text_save(const char *text, size_t room)
{
    size_t size = strlen(text) + 1;
    if (size > room || size > sizeof reserve.saved_text - saved_size)
        return NULL;
    saved_size += size;
    return memcpy(reserve.saved_text + saved_size - size, text, size);
}

static const char *after_prefix(const char *text, const char *prefix)
{
    while (*prefix)
        if (*text++ != *prefix++)
            return NULL;
    return text;
}

static bool variable_is_wanted(const char *entry)
{
    return after_prefix(entry, "FAULTLINE_") || after_prefix(entry, "HOME=") || after_prefix(entry, "NO_COLOR=") ||
           after_prefix(entry, "TERM=") || after_prefix(entry, "XDG_CONFIG_HOME=") ||
           after_prefix(entry, "XDG_STATE_HOME=");
}

// valgrind ends a program that clones as the shim must, and prints a stack of its own anyway.
static bool variable_shows_valgrind(const char *entry)
{
    return after_prefix(entry, "LD_PRELOAD=") && text_past(entry, "/vgpreload_core-");
}

const char *startup_variable(const char *name)
{
    for (char **entry = startup.variables; *entry; entry++) {
        const char *rest = after_prefix(*entry, name);
        if (rest && *rest == '=')
            return rest + 1;
    }
    return NULL;
}

bool switch_read(const char *value, bool fallback)
{
    static const char words[][6] = {"1", "0", "on", "off", "yes", "no", "true", "false"};
    for (size_t i = 0; value && i < sizeof words / sizeof *words; i++) {
        size_t same = 0;
        while (words[i][same] && (value[same] | 0x20) == words[i][same])
            same++;
        if (!words[i][same] && !value[same])
            return i % 2 == 0;
    }
    return fallback;
}

bool startup_switch(const char *name, bool fallback)
{
    return switch_read(startup_variable(name), fallback);
}

static int64_t deadline_from_variable(void)
{
    const char *text = startup_variable("FAULTLINE_DEADLINE");
    if (!text)
        return WIRE_DEFAULT_DEADLINE_MS;
    uint64_t milliseconds = number_parse(&text, 10) * 1000;
    if (*text == '.')
        for (unsigned weight = 100; *++text >= '0' && *text <= '9'; weight /= 10)
            milliseconds += (uint64_t)(*text - '0') * weight;
    return milliseconds > 0 && milliseconds < INT_MAX ? (int64_t)milliseconds : WIRE_DEFAULT_DEADLINE_MS;
}

void startup_save(char **arguments, char **environment, const char *library_path)
{
    startup.secure = getauxval(AT_SECURE);
    startup.library_path = library_path;

    // getcwd gives "(unreachable)/…" outside the root; an empty string stands for unknown.
    long size = SYS(getcwd, reserve.saved_text, PATH_MAX);
    if (size <= 0 || reserve.saved_text[0] != '/')
        reserve.saved_text[0] = '\0';
    saved_size = strlen(reserve.saved_text) + 1;

    size_t count = 0;
    for (; environment && *environment && !startup.secure; environment++) {
        if (variable_shows_valgrind(*environment))
            return;
        if (count < STARTUP_VARIABLES_MAX && variable_is_wanted(*environment))
            count += (startup.variables[count] = text_save(*environment, sizeof reserve.saved_text)) != NULL;
    }
    if (startup_switch("FAULTLINE_DISABLE", false))
        return;

    size_t first = saved_size;
    while (arguments && *arguments && text_save(*arguments, ARGUMENT_BYTES_MAX - (saved_size - first)))
        arguments++;

    struct stat error_stream;
    if (SYS(fstat, STDERR_FILENO, &error_stream) == 0) {
        startup.stderr_device = error_stream.st_dev; // NOLINT(clang-analyzer-core.*): the kernel wrote it
        startup.stderr_inode = error_stream.st_ino;
    }
    process_record.magic = WIRE_MAGIC;
    process_record.version = WIRE_VERSION;
    process_record.arguments = (uint64_t)(reserve.saved_text + first);
    process_record.arguments_size = (uint32_t)(saved_size - first);
    process_record.start_directory = (uint64_t)reserve.saved_text;
    process_record.environment = (uint64_t)&environ;
    process_record.thread_offset = (int64_t)((uint64_t)&thread_record - sys_thread_pointer());
    startup.deadline_ms = deadline_from_variable();
    const char *run_folder = startup_variable(RUN_FOLDER_VARIABLE);
    startup.run_folder = run_folder_key(run_folder) ? run_folder : NULL;
    startup.is_watched = startup_variable(RUN_WATCH_VARIABLE);
    startup.is_under_why = startup_variable(RUN_WHY_VARIABLE);
    startup.enabled = true;
}

void startup_library_folder(struct line *path)
{
    if (startup.library_path[0] != '/') {
        line_add(path, reserve.saved_text);
        line_add(path, "/");
    }
    line_add(path, startup.library_path);
    for (int links = 0; links < SYMBOLIC_LINKS_MAX; links++) {
        char target[PATH_MAX] = "";
        if (SYS_READLINK(path->text, target, sizeof target - 1) <= 0)
            break;
        line_cut_to_folder(path);
        if (target[0] == '/')
            path->length = 0;
        line_add(path, target);
    }
    line_cut_to_folder(path);
}
