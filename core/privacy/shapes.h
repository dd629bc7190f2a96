// Secrets that show by their form, or by what stands before them: a URL's password, "token=…", "--password …".
#pragma once

#include "core/privacy/span.h"

// What an option takes.
enum operand_sort { TAKES_NOTHING, TAKES_SECRET, TAKES_SECRET_UNLESS_SMALL, TAKES_LOGIN };

// Goes through the words of a command line, the strings of one value, or a single text. Zero all but the first two.
struct shape_search {
    struct arena *arena;
    const struct strings *words;
    const struct client *client; // the last program that was named, of those with a short option for a password
    enum operand_sort awaited;   // the text before this one ended in an option
};

// `is_cut` says that the text went on.
void shapes_find(struct shape_search *search, const char *text, bool is_cut, struct spans *found);
