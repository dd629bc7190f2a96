// Secrets in a command line.
#pragma once

#include "core/report/report.h"

// Masks the values of options and settings whose names hold one of the words, and the passwords of URLs. With no
// words, nothing is masked. Returns what it has taken out, and the arguments that it has taken a part of.
struct strings arguments_mask(struct report *report, const struct strings *words);
