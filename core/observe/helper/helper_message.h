#pragma once

#include "core/stack/examination.h"

// What a project's own die() was given to report. Needs analyze_culprit.
void examine_helper_message(struct examination *examination);
