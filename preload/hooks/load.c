#include "preload/crash/signals.h"
#include "preload/crash/startup.h"
#include "preload/crash/symbol.h"
#include "preload/hooks/hooks.h"
#include "preload/record/thread.h"

const struct link_map *last_initial_module;

// -z initfirst runs this before every other constructor, libc's included, so getenv does not work yet.
__attribute__((constructor)) static void shim_load(int count, char **arguments, char **environment)
{
    (void)count;
    last_initial_module = module_self();
    startup_save(arguments, environment, last_initial_module->l_name);
    while (last_initial_module->l_next)
        last_initial_module = last_initial_module->l_next;
    if (!startup.enabled)
        return;
    thread_setup_main(arguments);
    actions_install();
    signal_mask_conceal();
    sanitizers_listen();
}
