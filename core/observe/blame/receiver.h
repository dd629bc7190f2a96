// The object whose method of the standard library the culprit has called, and has failed in.
#pragma once

#include "core/stack/examination.h"

void examine_receiver(struct examination *examination);
