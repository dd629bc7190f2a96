// The frame pointer of a thread that was looked at asleep, of which the kernel tells only two registers.
#pragma once

#include "core/stack/step.h"

// Sets it, if a function on the stack needs it before any has saved it, and its code says where it points.
void frame_pointer_recover(struct stepper *stepper, struct registers *registers);
