#include "preload/crash/sys.h"
#include "preload/hooks/hooks.h"

// gcc's shared AddressSanitizer refuses to start unless it is the first library.
EXPORT const char *hook_asan_options(void) __asm__("__asan_default_options");
const char *hook_asan_options(void)
{
    return "verify_asan_link_order=0";
}

void sanitizers_listen(void)
{
}
