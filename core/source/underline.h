#pragma once

// What to underline in a line of source, in bytes from 1.
struct underline {
    int column, length;
};

// The expression that a compiler's column points into. Without a column, the statement.
struct underline underline_at(const char *line, int column);
