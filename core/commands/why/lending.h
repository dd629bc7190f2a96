// Shows a command what waits in a pipe or socket, and takes from that only what the command has read.
// So the rest stays for whoever reads it next.
#pragma once

#include <stdbool.h>

struct loan {
    int from, to; // `to` is an empty pipe's writing end
    int record;   // gets what was read; may be -1
    int lent;     // bytes that are in both
    bool is_socket;
};

// Without waiting. Returns false at the end of the input.
bool loan_renew(struct loan *loan);
// Returns true as soon as the descriptor `stop` can be read, or false once the input or its readers are gone.
bool loan_serve(struct loan *loan, int stop);
