// what: A timer writes through a deleted session, whose memory is now a row; the crash blames a string literal.
// builds: O0
// command: why
// ends: SIGSEGV
// reports: 1
// kind: read-only-write
// fact: use-after-free
// never: Copy the literal
#include <cstdio>
#include <functional>
#include <map>
#include <string>
#include <vector>

struct Session {
    std::string name;
    long hits = 0;
    std::vector<int> log;
};
struct Row {
    const char *label;
    long low, mean, high;
    const char *unit;
    long first, last, count;
};

std::map<int, Session *> sessions;
std::vector<std::function<void()>> timers;

void session_open(int id)
{
    auto *session = new Session{"guest"}; // ORIGIN allocated
    sessions[id] = session;
    timers.push_back([session] {
        session->name.clear(); // CULPRIT
    });
}

void session_close(int id)
{
    delete sessions[id]; // ORIGIN freed
    sessions.erase(id);
}

int main()
{
    session_open(1);
    session_close(1);
    auto *row = new Row{"total", 1, 2, 3, "kg"}; // INNOCENT
    for (auto &timer : timers)
        timer();
    puts(row->label);
}
