#include "preload/record/private.h"

#include "preload/crash/startup.h"
#include "preload/record/errors.h"
#include "preload/record/headroom.h"
#include "preload/record/intern.h"

static bool is_wanted(const char *variable)
{
    bool is_on = startup.enabled && startup_switch(variable, true);
    if (is_on)
        startup.has_opt_in_library = true;
    return is_on;
}

EXPORT const struct shim_services faultline_private_services = {
    &process_record, is_wanted, intern_stack, error_report, error_counts_flush, error_move_on, memory_is_limited};
