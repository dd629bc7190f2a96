#include "preload/record/ask.h"

#include "preload/crash/module.h"
#include "preload/crash/output.h"
#include "preload/crash/startup.h"
#include "preload/record/headroom.h"
#include "preload/record/lock.h"

#include <sys/mman.h>
#include <time.h>

static struct lock lingering_lock;
static struct session *lingering;
static long lingering_pid;
static bool has_failed;

static enum session_outcome question_put(struct session *session, const struct question *question,
                                         uint64_t modules_loaded)
{
    session_prepare(session, question->type);
    session->event.subject = question->subject;
    session->event.number = question->number;
    session->event.modules_loaded = modules_loaded;
    session->event.registers[CONTEXT_PC] = question->site.return_address;
    session->event.registers[CONTEXT_SP] = question->site.stack_pointer;
    session->event.registers[CONTEXT_FP] = question->site.frame_pointer;
    session->answer = question->answer;
    session->answer_capacity = question->answer_capacity ? question->answer_capacity - 1 : 0;
    enum session_outcome outcome = session_ask(session);
    if (question->answer_capacity)
        question->answer[session->answer_length < session->answer_capacity ? session->answer_length
                                                                           : session->answer_capacity] = '\0';
    return outcome;
}

static void failure_note(enum session_outcome outcome)
{
    if (__atomic_exchange_n(&has_failed, true, __ATOMIC_RELAXED) || !output_is_usable())
        return;
    char text[128];
    struct line note = LINE_IN(text);
    line_add(&note, "faultline: note: errors are not annotated, because ");
    line_add(&note, session_outcome_text(outcome));
    line_add(&note, "\n");
    // A broken pipe leaves a SIGPIPE pending, which is ours and not the program's.
    uint64_t pending = 0, pipe_signal = SIGNAL_BIT(SIGPIPE);
    SYS(rt_sigpending, &pending, sizeof pending);
    if (!output_write(text, note.length) && !(pending & pipe_signal))
        SYS(rt_sigtimedwait, &pipe_signal, 0, &(struct timespec){0}, sizeof pipe_signal);
}

struct request {
    const struct question *question;
    bool is_quiet;
    struct session *session;
};

static void request_serve(void *argument)
{
    const struct request *request = argument;
    if (next_child_may_be_init() || (!request->is_quiet && processes_are_scarce()))
        return;
    enum session_outcome outcome = question_put(request->session, request->question, 0);
    session_close(request->session);
    if (outcome == SESSION_SUCCEEDED || request->is_quiet)
        return;
    if (!request->session->printed)
        failure_note(outcome);
    has_failed = true;
}

static bool request_run(struct request request)
{
    struct session *session = request.session = sys_map(sizeof *session);
    if (!session)
        return false;
    // The caller may be a handler on a small stack.
    sys_call_on_stack(&request, request_serve, session->caller_stack + sizeof session->caller_stack);
    bool has_succeeded = session->outcome == SESSION_SUCCEEDED;
    SYS(munmap, session, sizeof *session);
    return has_succeeded;
}

bool ask_for_report(const struct question *question)
{
    // A reporter that stalled once would stall the program again at each error.
    return !has_failed && request_run((struct request){.question = question});
}

void ask_quietly(const struct question *question)
{
    request_run((struct request){.question = question, .is_quiet = true});
}

long ask_lingering_reporter(const struct question *question)
{
    uint64_t modules_loaded = 0;
    for (const struct link_map *module = module_self(); module; module = module_next(module))
        modules_loaded++;
    uint64_t mask = lock_take(&lingering_lock);
    if (!lingering || lingering_pid != SYS(getpid)) { // a forked child has no helper yet
        lingering = sys_map(sizeof *lingering);
        lingering_pid = SYS(getpid);
    }
    long length = -1;
    if (lingering && !has_failed && !next_child_may_be_init()) {
        lingering->lingers = true;
        enum session_outcome outcome = question_put(lingering, question, modules_loaded);
        if (outcome == SESSION_SUCCEEDED)
            length = (long)lingering->answer_length;
        else if (outcome != SESSION_FAILED) // that is the reporter's own "no", as for an export to a missing folder
            failure_note(outcome);
    }
    lock_release(&lingering_lock, mask);
    return length;
}

// Otherwise the helper would outlive the program, as an orphan.
__attribute__((destructor)) static void lingering_end(void)
{
    if (!lingering || !startup.enabled || lingering_pid != SYS(getpid))
        return;
    uint64_t mask = lock_take(&lingering_lock);
    session_close(lingering);
    lock_release(&lingering_lock, mask);
}
