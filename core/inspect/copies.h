// A secret from the command line may turn up in a message or a variable too.
#pragma once

#include "core/report/report.h"

void secret_copies_mask(struct report *report, const struct strings *secrets);
