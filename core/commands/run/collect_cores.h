// At the end of a run: finding the core that a reporter has saved for each cause.
#pragma once

#include "core/commands/run/intake.h"

// Gives each cause's report its `core` or its `core_failure`.
void cores_collect(struct intake *intake);
