// The named objects of faultline.h.
#pragma once

#include <stddef.h>
#include <stdint.h>

void object_define(const char *type, const char *name, const char *const *inputs, size_t count, uint64_t origin);
void object_forget(const char *type, const char *name);
// Keeps the table still while a reporter reads it.
void objects_lock(void);
void objects_unlock(void);
