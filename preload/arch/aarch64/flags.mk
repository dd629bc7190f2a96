# Atomic operations would otherwise be calls into libgcc, whose constructor picks the instructions.
PROCESSOR_FLAGS := -mno-outline-atomics
