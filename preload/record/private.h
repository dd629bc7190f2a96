// What libfaultline.so offers its opt-in libraries. They are built and installed with it, so this is no stable
// interface.
#pragma once

#include "preload/record/capture.h"
#include "preload/wire/records.h"

#include <stdbool.h>

// What pthread_atfork calls. That is in no shared library, and musl has not this one.
__attribute__((weak)) int __register_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void),
                                            void *owner);

struct shim_services {
    struct wire_process *process;
    // False if Faultline, or this library by its variable, is turned off.
    bool (*is_wanted)(const char *variable);
    uint64_t (*intern_stack)(struct call_site site, size_t depth);
    size_t (*stack_capture)(struct call_site site, uint64_t *addresses, size_t limit);
    uint64_t (*intern_words)(const uint64_t *words, size_t count);
    uint64_t (**script_stack_source)(void);
    bool (*error_report)(struct wire_error error, struct call_site site);
    void (*assertion_count)(void);
    void (*error_counts_flush)(void);
    void (*error_move_on)(void);
    bool (*memory_is_limited)(void);
    const bool *may_not_remap;
    const char *(*variable)(const char *name);
    // How many of the process's blocks were guarded. `allocated` is UINT64_MAX if none could be.
    void (*coverage_tell)(uint64_t guarded, uint64_t allocated);
};

extern const struct shim_services faultline_private_services;
