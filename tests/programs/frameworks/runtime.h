// Framework code for user.c.
#pragma once

#include <faultline.h>

void runtime_define(const char *name, const char *first, const char *second);
void runtime_crash(faultline_origin origin, const char *name, int depth);
void runtime_call(faultline_origin origin, const char *name, void (*callback)(void));
