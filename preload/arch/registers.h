// How much of a signal frame's registers the shim sends to the reporter, from the start of its mcontext_t.
#pragma once

#if defined(__x86_64__)
// The vector registers lie elsewhere, and are sent apart.
enum { WIRE_REGISTER_COUNT = 23, WIRE_VECTORS_SIZE = 256 };
#else
// As far as the records of the vector registers and of the fault's syndrome, which the kernel puts first.
enum { WIRE_REGISTER_COUNT = 104, WIRE_VECTORS_SIZE = 512 };
#endif
