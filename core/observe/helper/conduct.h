#pragma once

#include "core/stack/examination.h"

// Gives the user's innermost frames their conduct, which tells a project's own die(). Needs analyze_frames.
void examine_conduct(struct examination *examination);
