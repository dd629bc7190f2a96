// GNU ld may map a module's constants together with its code, as it does on aarch64. A jump to them does not fault
// there.
#pragma once

#include "core/stack/examination.h"

// If the thread has stopped in such data, marks that as no code in the target's mappings, and says so in the
// observations.
void run_data_find(struct examination *examination);
