// Each case crashes with variables whose text stands in a comment: "name = text", where * matches anything.
#include "scene.h"

#include <forward_list>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <stack>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

int *volatile nowhere;

namespace geo
{
template <class T> struct vector {
    T *x, *y, *z;
};
} // namespace geo

struct alignas(32) Wide {
    int value;
};

struct Base {
    virtual ~Base() = default;
    int id = 1;
};
struct Left : virtual Base {
    int left = 2;
};
struct Right : virtual Base {
    int right = 3;
};
struct Both : Left, Right {
    int both = 4;
};

template <class T> void word_set(T &object, int index, unsigned long word)
{
    reinterpret_cast<unsigned long *>(&object)[index] = word;
}

SCENE(lookalikes)
{
    geo::vector<int> point{};                      // point = {x = NULL, y = NULL, z = NULL}
    std::string binary("a\0b", 3);                 // binary = "a\x00b"
    std::wstring wide = L"caf\u00e9";              // wide = "café"
    std::u16string pair = u"\U0001F600";           // pair = "😀"
    std::vector<bool> flags{true, false, true};    // flags = vector of 3 {true, false, true}
    std::list<Wide> aligned{{5}};                  // aligned = list of 1 {{value = 5}}
    std::map<char, long double> mixed{{'a', 1.5}}; // mixed = map of 1 {[97 'a'] = 1.5}
    std::span<const char> bytes(binary.data(), 1); // bytes = span of 1 "a"
    std::stack<int> pile({7});                     // pile = deque of 1 {7}
    std::optional<int> nothing;                    // nothing = optional {}
    std::variant<int, std::optional<double>> nested(std::optional<double>(2.5)); // nested = variant {optional {2.5}}
    std::set<int> ordered{3, 1, 2};                                              // ordered = set of 3 {1, 2, 3}
    *nowhere = 1;
}

SCENE(owners)
{
    std::shared_ptr<Base> shared =
        std::make_shared<Both>(); // shared = 0x* Both {id = 1, left = 2, right = 3, both = 4}
    const Right &side = *dynamic_cast<Both *>(shared.get()); // side = Both {id = 1, left = 2, right = 3, both = 4}
    std::weak_ptr<int> gone = std::make_shared<int>(1);      // gone = <expired>
    std::unique_ptr<int, void (*)(void *)> custom(new int(6), free); // custom = 0x* -> 6
    std::unique_ptr<Wide> empty;                                     // empty = NULL
    std::map<std::string, std::string> headers{
        {"auth_token", "hunter2"}}; // headers = map of 1 {["auth_token"] = <masked>}
    *nowhere = side.right;
}

SCENE(iterators)
{
    std::vector<int> row{1, 2};
    std::list<long> chain{5, 6, 7};
    std::map<int, int> tree{{1, 2}};
    std::unordered_set<int> table{8};
    auto row_end = row.end();     // row_end = iterator at the end
    auto chain_end = chain.end(); // chain_end = iterator at the end
    auto tree_end = tree.find(9); // tree_end = iterator at the end
    auto table_end = table.end(); // table_end = iterator at the end
    auto link = ++chain.begin();  // link = iterator 0x* -> 6
    auto entry = tree.begin();    // entry = iterator 0x* -> {first = 1, second = 2}
    // clang-format off
    for (auto at = row.begin(); at != row.end(); ++at) *nowhere = *at; // at = iterator 0x* -> 1
    // clang-format on
}

SCENE(corrupt)
{
    std::vector<int> backwards{1, 2};  // backwards = <corrupt vector>
    std::string overlong(40, 'x');     // overlong = <corrupt string>
    std::list<int> miscounted{1, 2};   // miscounted = <corrupt list> {1, 2, ...}
    std::set<int> wild{1};             // wild = <corrupt set>
    std::unordered_set<int> cyclic{4}; // cyclic = <corrupt unordered_set> {4, ...}
    word_set(backwards, 1, 8);
    word_set(overlong, 1, 1UL << 40);
    word_set(miscounted, 2, 900);
    for (unsigned i = 0; i < sizeof wild / sizeof(long); i++)
        word_set(wild, static_cast<int>(i), 0x4141414141414140);
    auto *node = reinterpret_cast<unsigned long **>(&cyclic)[2];
    *node = reinterpret_cast<unsigned long>(node);
    *nowhere = 1;
}

struct ByRank {
    std::map<int, int> rank;
    bool operator()(int left, int right) const
    {
        return rank.at(left) < rank.at(right);
    }
};

#pragma pack(push, 2)
template <class T> struct Packed {
    T number;
    bool operator<(const Packed &other) const
    {
        return number < other.number;
    }
};
#pragma pack(pop)

template <class T> struct Box : Base {
    T held = 2.5;
};

SCENE(layouts)
{
    std::set<int, ByRank> ranked({1, 2}, ByRank{{{1, 9}, {2, 8}, {3, 7}}}); // ranked = set of 2 {2, 1}
    std::set<Packed<long>> tight{{5}};                                      // tight = set of 1 {{number = 5}}
    std::map<char, Packed<long>> keyed{{'a', {6}}};     // keyed = map of 1 {[97 'a'] = {number = 6}}
    std::forward_list<Packed<long double>> wide{{2.5}}; // wide = forward_list of 1 {{number = 2.5}}
    Box<float> box;
    Box<int> other;
    auto *miscast = reinterpret_cast<Box<int> *>(&box); // miscast = 0x* Box<float> {id = 1, held = 2.5}
    std::vector<int> row{10, 20, 30};
    std::span<int> head(row.data(), 2);
    auto last = row.begin() + 2; // last = iterator 0x* -> 30
    *nowhere = miscast->held + static_cast<int>(head.size());
}

SCENE(hashed_and_bytes)
{
    std::unordered_map<int, int> ports = {{1, 80}}; // ports = unordered_map of 1 {[1] = 80}
    auto port = ports.begin();                      // port = iterator 0x* -> {first = 1, second = 80}
    std::map<int, int> sizes = {{2, 9}};
    auto size = sizes.cbegin();             // size = iterator 0x* -> {first = 2, second = 9}
    std::vector<char> letters = {'h', 'i'}; // letters = vector of 2 "hi"
    std::list<char> linked = {'h', 'o'};    // linked = list of 2 "ho"
    *nowhere = port->second + size->second;
}

SCENE(copied_secrets)
{
    struct {
        std::string user, password;
    } login{"bob", "hunter2-hunter2"};              // login = {user = "bob", password = <masked>}
    std::string header = "Basic " + login.password; // header = "Basic <masked>"
    std::optional<std::string> token = login.user + "-t0ken";
    const char *bytes = token->c_str(); // bytes = 0x* <masked>
    *nowhere = 1;
}

namespace config
{
int limit = 111;
}
int total = 333, count = 222;

struct Counter {
    int total = 7;
    int read()
    {
        return [this] {
            enum { count = 5 };
            return *nowhere + total + count + config::limit;
        }();
    }
};

SCENE(hidden_globals)
{
    Counter().read();
}

struct Guard {
    ~Guard()
    {
        *nowhere = 1;
    }
};

SCENE(destroyed)
{
    std::vector<int> alive{1};
    Guard guard;
    std::vector<int> gone{1, 2, 3};
}

struct HalfBuilt {
    int first;
    std::set<int> later;
    HalfBuilt() : first(*nowhere)
    {
    }
};

SCENE(half_built)
{
    std::vector<char> room(sizeof(HalfBuilt), 'Z');
    new (room.data()) HalfBuilt;
}

#if defined(__cpp_impl_coroutine) && __has_include(<coroutine>)
#include <coroutine>

struct Task {
    struct promise_type {
        Task get_return_object()
        {
            return {};
        }
        std::suspend_never initial_suspend()
        {
            return {};
        }
        std::suspend_never final_suspend() noexcept
        {
            return {};
        }
        void return_void()
        {
        }
        void unhandled_exception()
        {
        }
    };
};

static Task fetch(int port, const char *host)
{
    int attempts = 3;
    co_await std::suspend_never();
    *nowhere = 1;
    printf("%d %s %d", port, host, attempts);
}

SCENE(coroutine)
{
    fetch(8080, "db1");
}
#endif
