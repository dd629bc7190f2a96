#pragma once

// Defines `name` as the text of a file of the source tree. The Makefile lists such files as prerequisites.
#define EMBED_TEXT(name, path)                                                                                         \
    __asm__(".pushsection .rodata\n.globl " #name "\n.hidden " #name "\n" #name ": .incbin \"" path                    \
            "\"\n.byte 0\n.popsection");                                                                               \
    extern const char name[]
