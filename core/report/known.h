// Lists of accepted causes: a fingerprint at the start of each line, then anything; '#' starts a comment.
#pragma once

#include "core/base/error.h"
#include "core/report/causes.h"

// Marks the causes that the file lists.
MUST_CHECK bool known_read(struct causes *causes, const char *path, struct error *error);
// Adds the causes that the file lacks, and keeps what it has. The file need not exist.
MUST_CHECK bool known_extend(struct causes *causes, const char *path, struct error *error);
