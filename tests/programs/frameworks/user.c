// Uses faultline.h in the way that its argument names. Tests find lines by the words in their comments.
#include "runtime.h"

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static char text[4096];

static void expansion_print(const char *message)
{
    faultline_expand(message, text, sizeof text);
    puts(text);
}

static void graph_define(void)
{
    for (int i = 0; i < 2; i++)
        runtime_define(i ? "b" : "a", NULL, NULL); // leaves
    faultline_context_push("device = gpu:0");      // device
    runtime_define("product", "a", "b");           // product
    faultline_context_pop();
}

static void nested(void)
{
    faultline_scope_push("train");
    faultline_transform_push("grad");
    faultline_scope_push("loss");
    faultline_context_push("device = gpu:1"); // nested context
    faultline_scopes saved = faultline_scope_save();
    faultline_scope_reset();
    runtime_define("bare", NULL, NULL);
    expansion_print("{{node bare}}");
    fflush(stdout);
    faultline_scope_replace(saved);
    faultline_origin origin = faultline_capture(); // nested capture
    faultline_scope_reset();
    runtime_crash(origin, "step", 30);
}

static void callback_fail(void)
{
    abort(); // in callback
}

static void callback(void)
{
    faultline_origin origin = faultline_capture(); // callback capture
    runtime_call(origin, "job", callback_fail);
}

static void expand(void)
{
    graph_define();
    expansion_print("bad {{node product}}; {{node nobody}} {{node}} {{ node a}} {{node a} {{{node a}}}");
    faultline_forget("node", "product");
    expansion_print("forgotten {{node product}}");
    char small[8];
    size_t length = faultline_expand("{{node a}}", small, sizeof small);
    printf("[%s] %d\n", small, length == faultline_expand("{{node a}}", text, sizeof text) && length == strlen(text));
}

static void asserts(void)
{
    graph_define();
    assert(!"shape of {{node product}}");
}

static void summary_print(size_t frames)
{
    faultline_summary(faultline_capture(), frames, text, sizeof text); // summary
    printf("[%s]\n", text);
}

static void summaries(void)
{
    for (size_t i = 0; i < 300; i++)
        summary_print(i % 3); // summaries
}

static void filters(void)
{
    faultline_filter_push("user.c");
    faultline_origin filtered = faultline_capture();
    faultline_filter_pop();
    printf("%zu ", faultline_summary(filtered, 1, text, sizeof text));
    summary_print(1);
    for (int i = 0; i < 5000; i++)
        faultline_exclude(i ? "elsewhere/" : "user.c");
    summary_print(1);
}

static void deep_define(int depth)
{
    if (depth)
        deep_define(depth - 1);
    else
        runtime_define("deep \"one\"\n", NULL, NULL); // deep
}

static void exports(void)
{
    graph_define();
    deep_define(20);
    faultline_forget("node", "b");
    printf("%d ", faultline_export("missing/objects.json"));
    printf("%d\n", faultline_export("objects.json"));
}

static void *thread_work(void *number)
{
    char name[32], message[64], answer[512], scope[64];
    snprintf(name, sizeof name, "t%ld", (long)number);
    snprintf(message, sizeof message, "{{node %s}}", name);
    snprintf(scope, sizeof scope, "Scope of node %s: %s\n", name, name);
    faultline_scope_push(name);
    for (int i = 0; i < 2000; i++) {
        runtime_define(name, NULL, NULL);
        if (i % 500 == 0 && faultline_expand(message, answer, sizeof answer) && !strstr(answer, scope))
            abort();
        faultline_forget("node", name);
    }
    runtime_define(name, NULL, NULL);
    return NULL;
}

static void threads(void)
{
    pthread_t pool[32];
    for (long i = 0; i < 32; i++)
        pthread_create(&pool[i], NULL, thread_work, (void *)i);
    for (int i = 0; i < 32; i++)
        pthread_join(pool[i], NULL);
    faultline_export("objects.json");
}

static pthread_mutex_t own_mutex = PTHREAD_MUTEX_INITIALIZER;

static void own_lock(void)
{
    pthread_mutex_lock(&own_mutex);
}

static void own_unlock(void)
{
    pthread_mutex_unlock(&own_mutex);
}

static void *define_for_ever(void *unused)
{
    for (;; usleep(10)) {
        own_lock();
        usleep(100);
        runtime_define("busy", NULL, NULL);
        own_unlock();
    }
    return unused;
}

static void forks(void)
{
    pthread_atfork(own_lock, own_unlock, own_unlock);
    graph_define();
    expansion_print("parent {{node a}}");
    pthread_t thread;
    pthread_create(&thread, NULL, define_for_ever, NULL);
    for (int i = 0; i < 50; i++) {
        fflush(stdout);
        if (fork() == 0) {
            runtime_define("late", NULL, NULL);
            if (i == 0)
                expansion_print("child {{node late}}");
            exit(0);
        }
        wait(NULL);
    }
}

static void unbalanced(void)
{
    faultline_scope_pop();
    faultline_origin_pop();
    faultline_context_pop();
    faultline_error("out of range");
}

static void errors(void)
{
    graph_define();
    errno = EDOM;
    for (int i = 0; i < 3; i++)
        faultline_error(i ? "bad {{node product}}" : "bad {{node a}}");
    expansion_print("then {{node a}}");
    printf("errno kept: %d\n", errno == EDOM);
}

int main(int argc, char **argv)
{
#define WAY(name)                                                                                                      \
    {                                                                                                                  \
#name, name                                                                                                    \
    }
    static const struct {
        const char *name;
        void (*run)(void);
    } ways[] = {WAY(nested),  WAY(callback), WAY(expand), WAY(asserts),    WAY(summaries), WAY(filters),
                WAY(exports), WAY(threads),  WAY(forks),  WAY(unbalanced), WAY(errors)};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++)
        if (strcmp(argv[argc - 1], ways[i].name) == 0)
            ways[i].run();
    return 0;
}
