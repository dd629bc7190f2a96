// An interactive bash on a terminal of its own. Its prompt is "prompt>".
#pragma once

struct terminal {
    int descriptor, shell;
};

struct terminal terminal_open(void);
// Types one text, and reads up to the other.
void terminal_expect(struct terminal terminal, const char *typed, const char *wanted);
void terminal_close(struct terminal terminal);
