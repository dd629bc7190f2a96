// A pointer or a capture that leads into the frame of a function that has returned.
#pragma once

#include "core/stack/examination.h"

void examine_dead_frame(struct examination *examination);
