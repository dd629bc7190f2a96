// What the finders of shapes share. Each is shown every name in the text, and returns the secret that it leads to.
#pragma once

#include "core/privacy/names.h"
#include "core/privacy/shapes.h"

struct scan {
    struct shape_search *search;
    const char *text;
    bool is_cut;
    bool has_lines;   // more than one, as a file of settings has
    bool is_in_query; // of a URL
};

// A URL's password or token, or a token that its issuer has marked.
struct span credential_secret(const struct scan *scan, struct span name);
// "name=value" and "name: value" in their many syntaxes, and an XML element.
struct span assigned_secret(const struct scan *scan, struct span name);
// "--password value", "mysql -pvalue", "curl -u name:value".
struct span option_secret(const struct scan *scan, struct span name);
// For a text that follows one that ended in an option.
struct span awaited_secret(const struct scan *scan);

enum secrecy span_secrecy(const struct scan *scan, struct span name);
// What is inside the quotes that start at `start`. Its start is NULL if none do.
struct span quoted_span(const char *start);
// The same, or else up to the first of `stops`.
struct span value_span(const char *start, const char *stops);
// As in "--key 3".
bool span_is_small_number(struct span span);
