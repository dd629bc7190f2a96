// Folders of saved reports.
//
// A report is FINGERPRINT-TIME-RANDOM.json. Past the cap for its cause, reports are only counted, in
// FINGERPRINT-RANDOM.count, and FINGERPRINT-HASH.seen has the time of the last from each host and release. No two
// machines make the same name, so folders merge by copying.
#pragma once

#include "core/base/error.h"
#include "core/report/sightings.h"

#define COUNT_ENDING ".count"
#define SIGHTING_ENDING ".seen"

// Whether the file is one of those two kinds, which stand for reports that were not kept.
bool store_name_is_tally(const char *name);
// An export may lie among the reports, and is none itself.
#define OTLP_ENDING ".otlp.json"

// Makes the folder if need be. Returns the report's path, "" if it was only counted, or NULL on failure.
const char *store_save(const struct report *report, const char *folder, int cap, struct error *error);
// Opens a folder to write into, and makes it if need be. It is closed with the arena. -1 on failure.
int store_folder_open(struct arena *arena, const char *path, struct error *error);
// Sets the count of a report that store_save has written.
bool store_recount(const char *path, int64_t count);
// A folder that only this user can read, for reports with nowhere else to go. NULL if there is none.
const char *store_private_folder(struct arena *arena);
// The number in a .count file, or -1.
int64_t store_read_count(int descriptor);
// What a .seen file says.
MUST_CHECK bool store_read_sighting(struct arena *arena, const char *path, struct sighting *sighting,
                                    struct error *error);
// One that no other file has.
const char *store_name_make(struct arena *arena, const char *cause, const char *ending);
// Whether store_save has made up this file name, so that no other report has it.
bool store_name_is_unique(const char *name);
// A service that starts as root may crash as another user. So a missing folder that root makes for one takes anyone's
// files, as /tmp does. Each report can still be read only by its owner.
void store_folder_share(struct arena *arena, const char *path);
