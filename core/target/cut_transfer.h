// A transfer that a ptrace stop has cut short, because the thread was running in it, or entered it at that moment.
//
// The thread is made to transfer the rest, and stays traced until it has. Then it gets the sum as its result.
#pragma once

#include <stdbool.h>

// These two take the status of the thread's present stop, and return false if they have nothing to do with it.
// Otherwise they resume it or let it go.
bool cut_transfer_begin(int tid, int status);
bool cut_transfer_go_on(int tid, int status);
// Waits until all are complete. After `seconds`, unless that is 0, or at a signal that would end us, the others end
// with what they have transferred. All signals must be blocked.
void cut_transfers_await(double seconds);
