#include "core/commands/run/ledger.h"

#include "core/base/clock.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>

// A start is forgotten when so many later pids have been used. Each of the others waits for its death, which a parent
// without the shim never tells of.
enum { START_SLOTS = 1 << 16, WAITING_MAX = 4096 };
enum { GROUP_KILL_NS = 2 * NS_PER_SECOND };
// A child that is killed right after its fork may still tell of a start.
enum { LATE_START_NS = NS_PER_SECOND / 2 };

// A report or an explanation, or else a kill, whose pid may be minus a group.
struct account {
    int pid, parent, signal;
    int64_t time_ns;
};

struct accounts VECTOR_OF(struct account);

struct ledger {
    struct arena *arena;
    struct start **starts;
    struct accounts explanations, kills;
    struct VECTOR_OF(struct death) deaths;
};

static void ledger_release(void *argument)
{
    struct ledger *ledger = argument;
    for (size_t i = 0; i < START_SLOTS; i++)
        free(ledger->starts[i]);
    free(ledger->starts);
    FOR_EACH (death, &ledger->deaths)
        free((void *)death->parent_name);
}

struct ledger *ledger_create(struct arena *arena)
{
    struct ledger *ledger = ARENA_NEW(arena, struct ledger);
    ledger->arena = arena;
    ledger->starts = calloc(START_SLOTS, sizeof(struct start *));
    if (!ledger->starts)
        abort();
    arena_defer(arena, ledger_release, ledger);
    return ledger;
}

static void account_remove(struct accounts *accounts, struct account *account)
{
    accounts->count--;
    memmove(account, account + 1, (size_t)(accounts->items + accounts->count - account) * sizeof *account);
}

static void account_add(struct ledger *ledger, struct accounts *accounts, const struct wire_notice *notice)
{
    if (accounts->count == WAITING_MAX)
        account_remove(accounts, accounts->items);
    VECTOR_PUSH(ledger->arena, accounts, {notice->pid, notice->parent, notice->status, notice->time_ns});
}

// One that spawns a program tells of it afterwards, when that may have started another.
static void start_note(struct ledger *ledger, const struct wire_notice *notice)
{
    struct start **slot = &ledger->starts[(unsigned)notice->pid % START_SLOTS];
    size_t size = notice->number < sizeof notice->text ? notice->number : sizeof notice->text;
    size_t whole = notice->flags & NOTICE_HAS_LIBRARY_PATH ? sizeof notice->text : size;
    // The zeros end the texts, whatever was sent.
    struct start *start = *slot && (*slot)->time_ns > notice->time_ns ? NULL : calloc(1, sizeof *start + whole + 2);
    if (!start)
        return;
    *start = (struct start){notice->pid, notice->parent, notice->flags, notice->time_ns, .size = size};
    memcpy(start->text, notice->text, whole);
    if (notice->flags & NOTICE_HAS_LIBRARY_PATH) {
        start->library_path = start->text + size;
        start->folder = start->library_path + strlen(start->library_path) + 1;
    }
    free(*slot);
    *slot = start;
}

// The parent's name and its module lie in one block.
static void death_note(struct ledger *ledger, const struct wire_notice *notice)
{
    char *text = *notice->text ? calloc(1, sizeof notice->text + 1) : NULL;
    if (text)
        memcpy(text, notice->text, sizeof notice->text);
    VECTOR_PUSH(ledger->arena, &ledger->deaths,
                {notice->pid, notice->parent, notice->status, notice->flags, notice->time_ns, clock_now_ns(),
                 notice->number, .parent_name = text, .reaper_module = text ? text + strlen(text) + 1 : NULL,
                 .reaper_offset = notice->code_offset});
}

static void own_exit_note(struct ledger *ledger, const struct wire_notice *notice)
{
    struct start *start = ledger->starts[(unsigned)notice->pid % START_SLOTS];
    if (start && start->pid == notice->pid)
        start->has_exited_itself = true;
}

void ledger_note(struct ledger *ledger, const struct wire_notice *notice)
{
    bool is_sigkill = notice->type == NOTICE_KILL && notice->status == SIGKILL;
    bool is_passed_on = is_sigkill && notice->pid == notice->parent && (notice->flags & NOTICE_PASSES_ON);
    if (notice->type == NOTICE_START)
        start_note(ledger, notice);
    else if (notice->type == NOTICE_OWN_EXIT)
        own_exit_note(ledger, notice);
    else if (notice->type == NOTICE_DEATH || notice->type == NOTICE_EXIT)
        death_note(ledger, notice);
    else if (is_passed_on || (notice->type >= NOTICE_REPORT && notice->type <= NOTICE_EXPLAINED))
        account_add(ledger, &ledger->explanations, notice);
    else if (is_sigkill)
        account_add(ledger, &ledger->kills, notice);
}

// For system(): the one program that the parent has started since the call.
static struct start *only_start_since(const struct ledger *ledger, const struct death *death)
{
    struct start *found = NULL;
    for (struct start **slot = ledger->starts; slot < ledger->starts + START_SLOTS; slot++) {
        struct start *start = *slot;
        if (!start || start->parent != death->parent || start->time_ns < death->time_ns ||
            start->time_ns > death->noted_ns)
            continue;
        if (found)
            return NULL;
        found = start;
    }
    return found;
}

// Ids are used again, and repeat in each namespace. Of one that we have reaped, the death's time is when it was forked.
static struct start *start_of(const struct ledger *ledger, const struct death *death)
{
    if (!death->pid)
        return only_start_since(ledger, death);
    struct start *start = ledger->starts[(unsigned)death->pid % START_SLOTS];
    if (!start || start->pid != death->pid)
        return NULL;
    return (death->parent_name ? start->parent == death->parent : start->time_ns >= death->time_ns) ? start : NULL;
}

// Otherwise it is about an earlier process.
static bool is_of_lifetime(const struct account *account, const struct death *death, int64_t slack_ns)
{
    return !death->start || account->time_ns >= death->start->time_ns - slack_ns;
}

static struct account *own_account(const struct accounts *accounts, const struct death *death, int64_t slack_ns)
{
    FOR_EACH (account, accounts)
        if (account->pid == death->pid && is_of_lifetime(account, death, slack_ns))
            return account;
    return NULL;
}

// A report that bears another id may still be this death's.
static bool may_stand_for(const struct account *report, const struct death *death)
{
    bool is_from_inner_namespace = report->parent == 0;
    bool is_passed_on_without_shim = death->pid && report->parent == death->pid;
    bool is_of_unknown_child = (death->flags & NOTICE_PID_IS_UNSURE) && report->parent == death->parent;
    return report->signal == WTERMSIG(death->status) &&
           (is_from_inner_namespace || is_passed_on_without_shim || is_of_unknown_child);
}

static bool explanation_take(struct ledger *ledger, const struct death *death)
{
    struct account *found = own_account(&ledger->explanations, death, 0);
    FOR_EACH (account, &ledger->explanations)
        if (!found && WIFSIGNALED(death->status) && may_stand_for(account, death))
            found = account;
    if (found)
        account_remove(&ledger->explanations, found);
    return found;
}

// Nothing says which group a dead process was in.
static void killer_find(struct ledger *ledger, struct death *death)
{
    struct account *own = own_account(&ledger->kills, death, LATE_START_NS);
    if (own) {
        death->killer = own->parent == own->pid ? KILLER_ITSELF : KILLER_IN_TREE;
        death->killed_ns = own->time_ns;
        account_remove(&ledger->kills, own);
        return;
    }
    FOR_EACH (kill, &ledger->kills) {
        if (kill->pid < 0 && is_of_lifetime(kill, death, LATE_START_NS) &&
            (-kill->pid == death->pid || death->noted_ns - kill->time_ns < GROUP_KILL_NS))
            death->killer = KILLER_IN_TREE;
    }
}

// A tracer is told of a death too, and of each thread's.
static void death_settle(struct ledger *ledger, struct death *death, void (*visit)(const struct death *, void *),
                         void *argument)
{
    struct start *start = start_of(ledger, death);
    if ((start && start->has_died) || (!start && (death->flags & NOTICE_MAY_BE_TRACEE)))
        return;
    if (start) {
        start->has_died = true;
        death->pid = start->pid;
    }
    death->start = start;
    if (WTERMSIG(death->status) == SIGKILL)
        killer_find(ledger, death);
    if (!explanation_take(ledger, death))
        visit(death, argument);
}

void ledger_settle(struct ledger *ledger, int64_t before_ns, void (*visit)(const struct death *, void *),
                   void *argument)
{
    size_t kept = 0;
    FOR_EACH (death, &ledger->deaths) {
        if (death->noted_ns >= before_ns) {
            ledger->deaths.items[kept++] = *death;
            continue;
        }
        death_settle(ledger, death, visit, argument);
        free((void *)death->parent_name);
    }
    ledger->deaths.count = kept;
}
