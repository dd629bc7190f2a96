#pragma once

#include "core/stack/examination.h"

// Puts the target's signal, and who sent it, into the report.
void signal_describe(struct examination *examination);
