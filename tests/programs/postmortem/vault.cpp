// Crashes in the state that its argument names, with memory that a core must hold or must leave out.
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <linux/userfaultfd.h>
#include <map>
#include <string>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <thread>
#include <unistd.h>
#include <vector>

// gcc for aarch64 gives it no place in DWARF, so gdb needs its symbol.
thread_local long teller = 1;

namespace
{

constexpr size_t page = 1 << 16, ballast_size = 200 << 20;

struct Link {
    long number;
    Link *next;
};

struct Vault {
    std::map<std::string, int> boxes{{"a name too long for the string itself", 4711}};
    std::vector<long> coins;
    Link *chain = nullptr;
    char *hidden = nullptr, *shared = nullptr, *untouched = nullptr, *forbidden = nullptr;
    int *till = nullptr;
};

char *volatile ballast;
long opened_on = 1;

char *pages_map(int sharing)
{
    return static_cast<char *>(mmap(nullptr, page, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0));
}

// Byte by byte, so that no other memory and no register holds the whole.
void secret_write(volatile char *to)
{
    for (const volatile char *at = "PQFO!TFTBNF"; *at; at++)
        *to++ = static_cast<char>(*at - 1);
}

// A read of it would wait for a thread that there is none of.
char *pages_on_demand()
{
    char *pages = pages_map(MAP_PRIVATE);
    int handler = static_cast<int>(syscall(SYS_userfaultfd, 0));
    uffdio_api version = {UFFD_API, 0, 0};
    uffdio_register range = {{reinterpret_cast<uintptr_t>(pages), page}, UFFDIO_REGISTER_MODE_MISSING, 0};
    ioctl(handler, UFFDIO_API, &version);
    ioctl(handler, UFFDIO_REGISTER, &range);
    return pages + page / 2;
}

void vault_fill(Vault *vault, bool has_ballast)
{
    for (long number = 0; number < 100000; number++) {
        vault->coins.push_back(number * 3);
        if (number % 100 == 0)
            vault->chain = new Link{number, vault->chain};
        if (has_ballast && number % 50 == 0)
            ballast = static_cast<char *>(memset(malloc(ballast_size / 2000), 1, ballast_size / 2000));
    }
    vault->hidden = pages_map(MAP_PRIVATE);
    madvise(vault->hidden, page, MADV_DONTDUMP);
    secret_write(vault->hidden);
    vault->shared = static_cast<char *>(memcpy(pages_map(MAP_SHARED), "shared", sizeof "shared"));
    vault->untouched = pages_map(MAP_PRIVATE);
    vault->forbidden = pages_map(MAP_PRIVATE);
    *vault->forbidden = 1;
    mprotect(vault->forbidden, page, PROT_NONE);
}

__attribute__((always_inline)) inline size_t label_size(const Vault *vault)
{
    return strlen(reinterpret_cast<const char *>(vault->till)); // @culprit
}

int count_up(const Vault *vault, const char *phrase, const char *lazy, double rate)
{
    teller = 77;
    return static_cast<int>(static_cast<double>(label_size(vault)) * rate) + *phrase + !lazy;
}

void wait_for_ever(int number)
{
    volatile char room[100000];
    room[sizeof room - 1] = static_cast<char>(number);
    teller = number;
    for (;;)
        pause();
}

void give_up(int)
{
    _exit(3);
}

} // namespace

int main(int count, char **words)
{
    std::string state = count > 1 ? words[1] : "";
    auto *vault = new Vault;
    opened_on = 19990102;
    vault_fill(vault, state == "ballast");
    for (int number = 1; number <= 3; number++)
        std::thread(wait_for_ever, 40 + number).detach();
    usleep(50000);
    if (state == "undumpable")
        prctl(PR_SET_DUMPABLE, 0);
    if (state == "handled")
        signal(SIGSEGV, give_up);
    return count_up(vault, vault->hidden, state == "lazy" ? pages_on_demand() + 1 : nullptr, 2.5);
}
