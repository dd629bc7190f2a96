// A request and a reply are lists of texts, each ended by a NUL. An empty one stands for NULL.
#include "core/symbolize/lookup.h"

#include "core/base/worker.h"
#include "core/stack/conduct.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct lookup {
    struct module *module;
    double seconds;
    struct worker *worker;
    struct running_workers *running;
    struct table places_by_offset;
};

struct message_reader {
    const char *at, *end;
};

static void text_put(struct buffer *message, const char *text)
{
    buffer_add_bytes(message, text ? text : "", text ? strlen(text) + 1 : 1);
}

static void number_put(struct buffer *message, uint64_t number)
{
    buffer_printf(message, "%" PRIu64 "%c", number, '\0');
}

static const char *text_take(struct message_reader *reader)
{
    const char *text = reader->at < reader->end ? reader->at : "";
    reader->at += reader->at < reader->end ? strlen(text) + 1 : 0;
    return *text ? text : NULL;
}

static uint64_t number_take(struct message_reader *reader)
{
    const char *text = text_take(reader);
    return text ? strtoull(text, NULL, 10) : 0;
}

static void places_put(struct buffer *reply, struct module *module, uint64_t offset, const struct places *places)
{
    FOR_EACH (place, places) {
        text_put(reply, place->function);
        text_put(reply, place->file);
        number_put(reply, (uint64_t)place->line);
        number_put(reply, (uint64_t)place->column);
        number_put(reply, (uint64_t)place->function_line);
        number_put(reply, place->is_line_guessed);
        number_put(reply, place_conduct(module, place, place + 1 < places->items + places->count, offset));
    }
}

static struct place place_take(struct message_reader *reader)
{
    struct place place = {.function = text_take(reader)};
    place.file = text_take(reader);
    place.line = (int)number_take(reader);
    place.column = (int)number_take(reader);
    place.function_line = (int)number_take(reader);
    place.is_line_guessed = number_take(reader);
    place.conduct = (unsigned)number_take(reader);
    return place;
}

// The request is the tail of a source's path and a line, or no tail and an offset. A skipped one gets an empty reply.
static void request_answer(const struct buffer *request, struct buffer *reply, void *argument)
{
    struct module *module = argument;
    struct message_reader reader = {request->text, request->text + request->length};
    const char *tail = text_take(&reader);
    uint64_t number = number_take(&reader);
    if (!worker_step_begin(module->path))
        return;
    if (tail) {
        struct source_match match = module_find_source(module, tail, (int)number);
        text_put(reply, match.file);
        text_put(reply, match.function);
    } else {
        const struct places *places = module_places(module, number);
        text_put(reply, module->problem);
        places_put(reply, module, number, places);
    }
    worker_step_end();
}

struct lookup *lookup_create(struct module *module, double seconds, struct running_workers *running)
{
    struct lookup lookup = {module, seconds, worker_create(module->arena, request_answer, module), running, {0}};
    return arena_copy(module->arena, &lookup, sizeof lookup);
}

struct module *lookup_module(const struct lookup *lookup)
{
    return lookup->module;
}

// Puts it first. One that thereby drops off the end is stopped.
static void running_workers_add(struct running_workers *running, struct worker *worker)
{
    struct worker *moved = worker;
    for (size_t i = 0; i < RUNNING_WORKERS_MAX; i++) {
        struct worker *displaced = running->items[i];
        running->items[i] = moved;
        if (!displaced || displaced == worker)
            return;
        moved = displaced;
    }
    worker_stop(moved);
}

// The reply lives as long as the module. It is empty on failure.
static struct message_reader lookup_ask(struct lookup *lookup, const char *tail, uint64_t number)
{
    SCOPED_ARENA(scratch);
    struct buffer request = buffer_in(scratch), reply = buffer_in(lookup->module->arena);
    text_put(&request, tail);
    number_put(&request, number);
    running_workers_add(lookup->running, lookup->worker);
    if (!worker_ask_or_serve(lookup->worker, request.text, request.length, lookup->seconds, &reply))
        return (struct message_reader){0};
    return (struct message_reader){reply.text, reply.text + reply.length};
}

const struct places *lookup_places(struct lookup *lookup, uint64_t offset)
{
    static const struct places none;
    struct module *module = lookup->module;
    void **slot = table_slot(module->arena, &lookup->places_by_offset, offset);
    if (*slot)
        return *slot;
    if (!module_has_debug_info(module))
        return *slot = (void *)&none;
    struct message_reader reader = lookup_ask(lookup, NULL, offset);
    if (reader.at == reader.end)
        return NULL;
    module->problem = text_take(&reader);
    struct places *places = *slot = ARENA_NEW(module->arena, struct places);
    while (reader.at < reader.end)
        VECTOR_PUSH(module->arena, places, place_take(&reader));
    return places;
}

struct source_match lookup_source(struct lookup *lookup, const char *tail, int line)
{
    if (!*tail || !module_has_debug_info(lookup->module))
        return (struct source_match){0};
    struct message_reader reader = lookup_ask(lookup, tail, (uint64_t)line);
    struct source_match match = {.file = text_take(&reader)};
    match.function = text_take(&reader);
    return match;
}
