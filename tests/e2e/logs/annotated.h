// Both put the file `log` through `faultline annotate`, into `out`.
#pragma once

#include "tests/support/harness.h"

struct reports annotated(const char *options);
struct report *only_report(const char *options);
