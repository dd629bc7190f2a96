// A user of the graph runtime. `model null` and `model short` each make a mistake.
#include "graph/graph.h"

#include <faultline.h>
#include <string.h>

int main(int argc, char **argv)
{
    static const double numbers[] = {1, 2, 3};
    const double *table = argc > 1 && strcmp(argv[1], "null") == 0 ? NULL : numbers;
    int size = argc > 1 && strcmp(argv[1], "short") == 0 ? 2 : 3;

    faultline_scope_push("train");
    struct node *prices = graph_input("prices", numbers, 3);
    graph_device_begin("gpu:0");
    struct node *weights = graph_input("weights", table, size);
    struct node *product = graph_multiply("product", prices, weights);
    graph_device_end();
    faultline_scope_pop();

    double total = graph_run(product);
    printf("%g\n", total);
    if (argc > 1 && strcmp(argv[1], "export") == 0)
        faultline_export("graph.json");
    return total < 0;
}
