#pragma once

#include "core/stack/examination.h"
#include "preload/wire/exceptions.h"

// Whether every way on from the handler ends the program with a failure, one of them with this status, although the
// program need not have ended so without the exception. The target is the process as it was at the catch.
bool main_handler_leads_to_exit(struct examination *examination, const struct wire_main_catch *caught, int status);
