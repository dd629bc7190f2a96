// What `why` needs in order to look for a race. Both do nothing in another run.
#pragma once

#include "core/stack/examination.h"

// The words that another thread may have spoilt: the bad value's, those of the container that failed, and the globals
// of the culprit's function.
void examine_contested_words(struct examination *examination);
// Where the function had tested the word that it then read the bad value from.
void examine_earlier_check(struct examination *examination);
