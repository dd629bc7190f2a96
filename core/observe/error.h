#pragma once

#include "core/stack/examination.h"
#include "preload/wire/records.h"

// An error that the program has reported itself, or its failing exit.
void error_describe(struct examination *examination, struct wire_error error);
