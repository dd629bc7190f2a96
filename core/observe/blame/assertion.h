// A failed assertion whose condition rests on one word of memory.
#pragma once

#include "core/stack/examination.h"

// Makes that the examination's word.
void examine_assertion(struct examination *examination);
