// The process that stands between the program and the reporter.
#pragma once

#include "preload/crash/session.h"

// Takes a struct session.
void helper_main(void *session);
// Sends the session's event and answers requests until the reporter is done, dead or late.
enum session_outcome helper_serve(struct session *session);
