// The table of signal stubs, as stub.S lays it out. crash/stub.h says what they are for.
#pragma once

#define STUB_COUNT 64
#define STUB_BYTES 16
