// The questions that `why` can put to another run. Each `_applies` says whether the findings so far call for it.
#pragma once

#include "core/commands/why/inquiry.h"

// Runs those that apply, and adds their answers to the inquiry's crash.
void experiments_run(struct inquiry *inquiry);

// repeat.c: the same crash once more, at addresses that stay.
// Whether the heap history has shown a double or invalid free whole.
bool is_settled_bad_free(const struct report *crash);
bool history_applies(const struct inquiry *inquiry);
void history_repeat(struct inquiry *inquiry);
bool plain_repeat_applies(const struct inquiry *inquiry);
void plain_repeat(struct inquiry *inquiry);

// guarded.c: was a block used after its end, or outside its bounds?
bool may_come_from_heap(const struct report *crash);
bool suspects_apply(const struct inquiry *inquiry);
void suspects_guard(struct inquiry *inquiry);
bool heap_sweep_applies(const struct inquiry *inquiry);
bool whole_heap_applies(const struct inquiry *inquiry);
void whole_heap_guard(struct inquiry *inquiry);
void block_starts_guard(struct inquiry *inquiry);
bool padding_applies(const struct inquiry *inquiry);
void padding_guard(struct inquiry *inquiry);
// Says what a guarded run has found.
void memory_error_tell(struct inquiry *inquiry);

// watched.c: who stored this word?
// Why it cannot be asked here, or NULL.
const char *watching_obstacle(const struct inquiry *inquiry);
bool locating_applies(const struct inquiry *inquiry);
void word_address_seek(struct inquiry *inquiry);
bool watch_applies(const struct inquiry *inquiry);
void word_watch(struct inquiry *inquiry);

// raced.c: did two threads touch a word at once? It is asked first, and told last, since the others may replace the
// report.
void race_seek(struct inquiry *inquiry);
void race_tell(struct inquiry *inquiry);
