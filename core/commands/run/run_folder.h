// Where the notices and reports of a process tree reach `faultline run`: a temporary folder, and a socket beside it.
#pragma once

#include "core/report/report.h"
#include "preload/wire/notices.h"

struct run_folder {
    struct arena *arena;
    const char *path;
    int urgent_pipe, routine_pipe;
    int socket;                        // -1 if there can be none
    struct VECTOR_OF(int) connections; // whose notices have not come yet
};

// It is removed with the arena. Complains if it cannot be made.
MUST_CHECK bool run_folder_create(struct arena *arena, struct run_folder *folder);

// `report` is that of a NOTICE_REPORT, or NULL if it is unreadable. It lasts only for the call.
typedef void notice_visitor(const struct wire_notice *notice, struct report *report, void *argument);
// Takes the notices that have come, without waiting. Those of different pipes may be out of order.
void run_folder_drain(struct run_folder *folder, notice_visitor *visit, void *argument);

// For `why`: tells the reporter of a process the address that its bad value was loaded from. Reading gives 0 if none.
void run_folder_word_write(const char *path, int pid, uint64_t address);
uint64_t run_folder_word_read(const char *path, int pid);
