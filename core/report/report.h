// The report: producers fill it, passes enrich it, renderers only read it. docs/reference/report-format.md describes
// the fields. Every string may be NULL, and may hold any bytes.
#pragma once

#include "core/base/table.h"
#include "core/report/finding.h"
#include "core/report/observations.h"

#include <limits.h>
#include <stdint.h>
#include <time.h>

enum { REPORT_SCHEMA = 1 };
// Lines, columns and ids stay below this, which leaves room to add two of them.
enum { REPORT_NUMBER_LIMIT = INT_MAX / 2 };
// So many of the user's frames, from the innermost, have their source and values.
enum { DETAILED_FRAMES_MAX = 100 };

// What a log's number counts from. It is the module's own address once the frame is resolved.
enum offset_base {
    OFFSET_ADDRESS,
    OFFSET_IN_FILE,
    OFFSET_IN_CODE_SEGMENT,
    OFFSET_IN_FUNCTION,
    OFFSET_FROM_FIRST_MAPPING,
    OFFSET_IN_PROCESS, // where the module was loaded has to be worked out
};

struct excerpt {
    int first_line;
    struct strings lines;
    int mark_column, mark_length; // in bytes of the frame's line, from 1
    bool is_stale;                // not saved: a note says so
    struct strings before;        // not saved: the lines above the culprit, back to the end of the previous function
};

// A variable, as text.
struct report_value {
    const char *name, *text;
    enum value_state state;
    const char *other_state;
    bool argument;
};

struct report_values VECTOR_OF(struct report_value);

// The function of a frame in the code that a linker puts between a call and a library.
#define LINKER_STUB_NAME "_PROCEDURE_LINKAGE_TABLE_"

// What stands for the module where a log names none. The built-in rules hide those that end in "library>".
#define GO_LIBRARY "<Go library>"
#define JAVA_LIBRARY "<Java library>"
#define JAVA_CODE "<Java code>"
#define UNNAMED_LIBRARY "<unnamed library>"

// What a frame's machine code and DWARF say of its function as a helper: one that never returns, and only reports a
// failure for its caller.
enum conduct {
    CONDUCT_HELPS_DIRECT_CALLER = 1,
    CONDUCT_HELPS_ANY_CALLER = 2, // also through a pointer, since it takes a format
    CONDUCT_HELPS_LIBRARY = 4,    // as its callback for errors
    CONDUCT_NEVER_RETURNS = 8,    // even if the call that it is in does
    CONDUCT_MAY_END_HERE = 16,    // it is at a trap, or in a call that ends a program
    CONDUCT_CALLS_DIRECTLY = 32,  // of the call that it is in, whatever the function
};

// One call. An inlined call shares its module, address and offset with the frame after it.
struct frame {
    const char *function, *file;
    const char *language; // NULL for native code
    int line, column;
    int function_line, function_offset; // the offset is set only where there is no line
    const char *module, *build_id;
    uint64_t address; // the instruction, or for a caller its return address
    uint64_t offset;  // in the module's file, of a byte of that instruction or of the call
    bool inlined, user;
    bool interpreter; // the native code that runs scripts
    bool helper;      // the user's, but it only reports for its caller
    bool tail_call;   // inferred: it left no return address
    bool interrupted; // a signal arrived here, and the frames above are its handler
    int64_t repeats;  // how often a deep recursion holds this frame, which is listed once; else 0
    const char *callee;
    const char *generated_file;
    int generated_line;
    struct excerpt *source; // these two only in the user's frames of the crashed thread
    struct report_values values;

    // Not saved.
    unsigned conduct;
    int end_column;                // past the instruction's expression, where that is known and on the same line
    bool is_calling;               // a script's instruction is a call
    bool has_run_on;               // a script's frame has, since the exception passed this line
    uint64_t script_frame;         // the address of the interpreter's record
    struct excerpt *logged;        // the line as a traceback printed it, without its indentation
    struct strings null_arguments; // as a debugger printed them
    enum offset_base offset_base;
    size_t depth;                     // counts physical frames from the innermost
    int64_t built_ns;                 // when the module's file was written; 0 if unknown
    size_t inline_depth;              // how many inlined calls lie inside it
    const struct interpreter *syntax; // in whose language this native code was written
    bool is_generated_destructor;
    bool has_debug_info;         // its module has, whether or not it covers this address
    bool is_located;             // path and source maps have been applied
    const char *embedded_source; // the text of `file`, where a source map carries it
};

struct frames VECTOR_OF(struct frame);

struct thread {
    int tid;
    const char *name;
    bool crashed;
    const char *cut_short; // why the stack ends early
    const char *waits_for;
    int mutex_owner; // tid of the thread that holds the mutex that this one waits for
    struct frames frames;
    const char *system_call; // the one that it waits in; not saved
    const char *held_lock;   // an interpreter's; not saved
    bool is_deadlocked;      // not saved
};

struct context {
    const char *text;
    struct frame *culprit;
    struct frames frames;
};

struct origin {
    enum role role;
    const char *other_role, *name, *scope;
    struct frame *culprit;
    struct frames frames;
    struct excerpt *source;
    struct contexts VECTOR_OF(struct context) contexts;
    // For a store. The values are text, and `thread` is set only if it is not the one that crashed.
    const char *value, *before, *thread;
    const char *access, *locks; // for one side of a race, as text
    bool is_pushed;             // in force on the thread, rather than named by a tag in the message

    // Not saved.
    struct frames push_frames;
    struct strings filters, source_maps;
    const char *input_of;
};

// One line that the bad value passed. The first is the culprit's.
struct trail_step {
    int frame; // among the crashed thread's
    const char *file;
    int line;
    const char *expression, *text; // the value's name there, and the source line
    enum how how;
    const char *other_how;

    // For a call that returned it.
    const char *function;
    struct report_values arguments;
    struct frame *returned_at;     // the function's only way to return NULL
    struct strings argument_names; // not saved
};

struct trail VECTOR_OF(struct trail_step);

// The word of memory that a crash is about, which `faultline why` watches in another run.
struct watched_word {
    uint64_t address, value;
    int size;
    const char *name;
    uint64_t crash_address; // of the instruction that got the signal
    bool is_random;         // a canary, which differs from run to run
    bool is_shared;         // with other processes
    bool is_allocators;     // a block's header
    // Past the instruction that loaded it, if other code ran between that and the crash. Else 0.
    uint64_t load_end;
    // If the load has destroyed the address, so that a run must find it first: its start, and the stack pointer there.
    uint64_t load_start, load_stack_pointer;
    // For a local variable: where its function is entered, and the stack pointer there.
    uint64_t function_entry, entry_stack_pointer;
    uint64_t block_record;   // in the heap history, for a word in a live block
    bool may_be_reallocated; // so that the block may have kept what an earlier one held
    bool is_number;          // and no pointer
    // If an assertion fails on other values too: the first of them, and how many follow, counting round.
    uint64_t failing_first, failing_more;
    // For a source: where it was copied to, and by which of the stores there, from 1.
    uint64_t copy_address, copy_number;
    bool is_source; // a store has only copied its value towards the crash
};

// One that another thread may have touched too.
struct contested_word {
    uint64_t address;
    int size;
    const char *name; // NULL if it has none but its symbol
    bool is_tied;     // the bad value's, or the failing container's, and not merely one that the function uses
};

// A block as any run of a program that repeats itself has it.
struct block_name {
    uint64_t site;     // see wire_site_name
    uint64_t number;   // among the site's blocks; for a suspect, only the low 16 bits
    uint64_t count;    // of the site's blocks so far
    bool is_neighbour; // it only lies before the damage
};

// For `why`. All but the first need a run with the guarded heap's library.
struct heap_clues {
    bool has_read_heap; // the bad value was read from memory that is neither a stack nor a module's
    struct block_names VECTOR_OF(struct block_name) suspects;
    bool has_more_suspects;
    struct block_name *caught;  // the block that the guarded heap has stopped at
    bool is_padding, is_before; // only what a write left was found; in front of the block
};

struct note {
    enum note_kind kind;
    const char *text;
    const char *module; // the one that it is about; not saved
};

struct report_signal {
    const char *name, *code, *address;
};

// What criterion gives its test processes as their first word.
#define CRITERION_WORKER "boxfort-worker"

struct report_process {
    int pid;
    const char *executable, *cwd, *start_directory;
    struct strings argv;
    struct strings variables; // "NAME=value" for those that the command line of `run` has set
    bool argv_masked;
};

struct report_tag {
    const char *key, *value;
};

struct report_module {
    const char *path, *build_id;
    uint64_t start, end;
    uint64_t linked_start; // the file's own address of its first byte
};

// The suggestion, where the command line may not be shown.
#define WHY_WITHOUT_COMMAND "faultline why -- COMMAND"

// What printed a trace that was read from text, where that matters to its frames.
enum tool { TOOL_OTHER, TOOL_SANITIZER, TOOL_LEAK_SANITIZER, TOOL_UBSAN };

struct report {
    struct arena *arena;
    int schema;
    const char *written_by; // Faultline's version; NULL in the reports of its first releases
    enum kind kind;
    const char *other_kind, *title, *summary, *expression, *message, *fingerprint;
    const char *exception_type, *test, *time;
    const char *expected; // why this is no failure
    int64_t count;
    struct report_signal *signal;
    struct report_process process;
    const char *host, *release, *environment;
    struct report_tags VECTOR_OF(struct report_tag) tags;
    struct report_modules VECTOR_OF(struct report_module) modules;
    struct frame *culprit;
    int culprit_index; // among the crashed thread's frames, or -1
    struct excerpt *source;
    struct findings findings;
    struct strings details;
    struct report_values values;
    struct trail trail;
    struct threads VECTOR_OF(struct thread) threads;
    struct origins VECTOR_OF(struct origin) origins;
    struct strings hints;
    const char *why;           // the command that would find the store
    struct watched_word *word; // these three only on their way to that command
    struct VECTOR_OF(struct contested_word) contested;
    struct heap_clues *clues;
    struct notes VECTOR_OF(struct note) notes;

    // Not saved.
    struct observations seen;
    struct saved_core *core;  // of its cause, or NULL
    const char *core_failure; // why there is none, although one was wanted
    enum witness witness;     // of its stacks
    enum tool tool;
    bool has_unmarked_handler;     // a log lists a signal handler's frames, but not where they end
    bool has_stand_in;             // no frame is the user's by the rules
    bool hides_values;             // by the settings, or because the process is private
    bool hides_source;             // the reporter may be able to read files that its user may not
    const char *faulting_function; // below a script's frames
    struct strings excluded_paths, source_maps;
    struct table source_files, generated_files; // that have been read
};

// It lives as long as the arena.
struct report *report_create(struct arena *arena);
// The thread that the report is about. Makes an empty one if there is none.
struct thread *report_thread(struct report *report);
const struct frames *report_frames(const struct report *report);
struct origin *report_origin(const struct report *report, enum role role);
// NULL if a saved report names a frame that it does not have.
const struct frame *trail_step_frame(const struct report *report, const struct trail_step *step);
const char *report_kind_word(const struct report *report);
// NULL if a saved report gave none.
const char *report_value_state_word(const struct report_value *value);
// What is only for `why`.
void report_drop_clues(struct report *report);
// Each text is noted once.
void report_add_note(struct report *report, struct note note);
PRINTF_LIKE(2) void report_note(struct report *report, const char *format, ...);
// Says why a module has no lines.
PRINTF_LIKE(3) void report_note_missing_lines(struct report *report, const char *module, const char *format, ...);
bool report_has_fact_word(const struct report *report, const char *word);
bool report_has_fact(const struct report *report, enum fact fact);
bool report_is_of_exception(const struct report *report);
// Whether a program or a debugger has only printed its stack, with no word of a failure.
bool report_is_mere_stack(const struct report *report);
void report_set_time(struct report *report, time_t seconds);
// With this moment and this machine.
void report_stamp(struct report *report);
// A report's time in seconds since 1970. 0 if it is NULL or no such time.
time_t time_parse(const char *text);
// As it was started, which may have been through a link.
const char *report_program_name(const struct report *report);
// The name of the file that ran.
const char *report_executable_name(const struct report *report);
// The test's name, else the command line in short.
const char *report_test_label(const struct report *report);
// NULL if the excerpt, which may be NULL, lacks that line.
const char *excerpt_line(const struct excerpt *excerpt, int line);
// The line of the excerpt that the culprit is on, or NULL.
const char *report_culprit_text(const struct report *report);

// Visits each stack: threads, origins and their contexts. `origin` is NULL for a thread.
void report_each_stack(struct report *report, void (*visit)(struct frames *, struct origin *, void *), void *argument);

// The module that holds the frame, or NULL.
const struct report_module *report_module_of(const struct report *report, const struct frame *frame);

// Whether it is of an interpreted language. It may be NULL.
bool frame_is_script(const struct frame *frame);
struct frame *frames_first_user(const struct frames *frames);
// The same, past any helpers.
struct frame *frames_first_to_blame(const struct frames *frames);
// The innermost frame of one of these space-separated functions, among the first `limit`.
const struct frame *frames_find(const struct frames *frames, size_t limit, const char *functions);
// The innermost user frame at the same place, or NULL.
struct frame *frames_at_place(const struct frames *frames, const struct frame *place);
// How many real frames it stands for.
int64_t frame_weight(const struct frame *frame);
bool frame_same_place(const struct frame *left, const struct frame *right);
// "src/x.c:12", or "libx.so+0x1234" without a source file. Paths below `folder` are relative.
const char *frame_place(struct arena *arena, const struct frame *frame, const char *folder);
// The function that was called from frames->items[index], as its caller wrote it, or NULL.
const char *frames_callee(const struct frames *frames, size_t index);
// The extent of the recursion that starts at `index`: one past its last frame, or `index` if there is none.
size_t frames_recursion_end(const struct frames *frames, size_t index);
// A frame that repeats less often than this is a bystander: it happens to lie at both ends of a recursion.
int64_t frames_least_recursing(const struct frames *frames);
