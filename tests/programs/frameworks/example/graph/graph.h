// A tiny graph runtime: nodes are described now, and computed later on a pool of threads.
#pragma once

struct node;

// The values are read when the graph runs.
struct node *graph_input(const char *name, const double *values, int size);
struct node *graph_multiply(const char *name, struct node *left, struct node *right);
void graph_device_begin(const char *device);
void graph_device_end(void);
// Returns the sum of the node's values, or -1 after an error.
double graph_run(struct node *result);
