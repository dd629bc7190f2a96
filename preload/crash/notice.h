// Telling `faultline run` what happens in its process tree. Nothing here waits, or sets errno.
#pragma once

#include "preload/crash/startup.h"
#include "preload/wire/notices.h"

// A call that only notices need. A seccomp filter that forbids one ends the notices, and not the reports.
#define NOTICE_SYS(name, ...) SYS_PADDED("notice_system_calls", __NR_##name, ##__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)

static inline bool is_under_run(void)
{
    return startup.run_folder && startup.enabled;
}

// About this process, now.
void notice_start(struct wire_notice *notice, enum notice_type type);
void notice_send(const struct wire_notice *notice);
int64_t notice_time(void);
// The program's first argument.
const char *notice_own_name(void);
// Whether a child of this process has died of it.
bool signal_is_childs(int signal);
