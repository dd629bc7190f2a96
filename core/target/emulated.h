// A process under qemu-user.
#pragma once

#include "core/target/target.h"

// qemu lists a file's headers and its code as one mapping, with the headers' permissions. This parts them again.
void emulated_code_find(struct target *target);
