#include "graph.h"

#include <faultline.h>
#include <pthread.h>
#include <stdlib.h>

FAULTLINE_EXCLUDE_THIS_FILE();

enum { NODES_MAX = 64, SIZE_LIMIT = 16, WORKERS = 4 };

struct node {
    const char *name;
    const double *source;
    struct node *left, *right;
    int size, is_done;
    double values[SIZE_LIMIT];
    faultline_origin origin;
};

static struct node nodes[NODES_MAX];
static int node_count, next_node;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t progress = PTHREAD_COND_INITIALIZER;

static struct node *node_add(struct node node)
{
    if (node_count == NODES_MAX || node.size > SIZE_LIMIT)
        abort();
    const char *inputs[] = {node.left ? node.left->name : "", node.right ? node.right->name : ""};
    faultline_define("node", node.name, inputs, node.left ? 2 : 0);
    node.origin = faultline_capture();
    nodes[node_count] = node;
    return &nodes[node_count++];
}

struct node *graph_input(const char *name, const double *values, int size)
{
    return node_add((struct node){.name = name, .source = values, .size = size});
}

struct node *graph_multiply(const char *name, struct node *left, struct node *right)
{
    return node_add((struct node){.name = name, .left = left, .right = right});
}

void graph_device_begin(const char *device)
{
    char text[64];
    snprintf(text, sizeof text, "device = %s", device);
    faultline_context_push(text);
}

void graph_device_end(void)
{
    faultline_context_pop();
}

static void node_compute(struct node *node)
{
    if (node->left && node->left->size != node->right->size) {
        char message[128];
        snprintf(message, sizeof message, "sizes %d and %d differ in {{node %s}}", node->left->size, node->right->size,
                 node->name);
        faultline_error(message);
    } else if (node->left) {
        node->size = node->left->size;
    }
    for (int i = 0; i < node->size; i++)
        node->values[i] = node->left ? node->left->values[i] * node->right->values[i] : node->source[i];
}

static void *worker(void *unused)
{
    pthread_mutex_lock(&mutex);
    while (next_node < node_count) {
        struct node *node = &nodes[next_node++];
        while (node->left && !(node->left->is_done && node->right->is_done))
            pthread_cond_wait(&progress, &mutex);
        pthread_mutex_unlock(&mutex);

        faultline_origin_push(node->origin, node->name);
        node_compute(node);
        faultline_origin_pop();

        pthread_mutex_lock(&mutex);
        node->is_done = 1;
        pthread_cond_broadcast(&progress);
    }
    pthread_mutex_unlock(&mutex);
    return unused;
}

double graph_run(struct node *result)
{
    pthread_t pool[WORKERS];
    for (int i = 0; i < WORKERS; i++)
        pthread_create(&pool[i], NULL, worker, NULL);
    for (int i = 0; i < WORKERS; i++)
        pthread_join(pool[i], NULL);
    double sum = 0;
    for (int i = 0; i < result->size; i++)
        sum += result->values[i];
    return result->size ? sum : -1;
}
