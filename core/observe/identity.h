// Who a report is about.
#pragma once

#include "core/stack/examination.h"

// The time, the host, and the process with its command line. Its environment is only searched for secrets.
void examine_process(struct examination *examination);
void examine_modules(struct examination *examination);
