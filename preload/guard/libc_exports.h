// A plugin that is loaded with RTLD_DEEPBIND, or ctypes, asks libc itself for `free`, and may give it a guarded block
// from strdup.
#pragma once

// Makes libc's symbols for the calls that take a block lead to ours.
void libc_exports_redirect(void);
