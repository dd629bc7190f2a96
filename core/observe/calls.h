#pragma once

#include "core/report/report.h"

// What the frames show, whoever has made them. The rules cannot read frames themselves.
void observe_calls(struct report *report);
