// Runs a command under one schedule after another, until it fails.
#pragma once

#include "core/commands/run/command.h"
#include "core/commands/why/inquiry.h"

// In place of the supervised first run. The failing try's reports become the intake's causes, and its output is shown.
struct ending tries_conduct(struct inquiry *inquiry, struct intake *intake);
// What was tried, and how to see the failure again.
void tries_sum_up(const struct inquiry *inquiry);
