// Both put the file `log` through `faultline annotate`, into `out`.
#pragma once

#include "tests/support/harness.h"

#define LLDB "PYTHONPATH=$(echo /usr/lib/llvm-*/lib/python3*/*-packages | tr ' ' :) lldb -x -b "

struct reports annotated(const char *options);
struct report *only_report(const char *options);
