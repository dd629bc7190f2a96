// The crashes of the first run that the shim could not report.
#pragma once

#include "core/commands/run/intake.h"
#include "core/commands/why/catch.h"

// Whether there are any, or a failure may hide one.
bool blind_spots_exist(const struct intake *intake);
// Puts the reports of a traced run in their place. Those that remain get a note with the reason.
void blind_spots_fill(struct intake *intake, const struct report_list *caught, const char *reason);
