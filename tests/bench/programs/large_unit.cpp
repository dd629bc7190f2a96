// Linked in hundreds of times. Its types are local, so that each copy keeps its own code, symbols and debug info.
#include <functional>
#include <map>
#include <memory>
#include <regex>
#include <string>
#include <unordered_map>
#include <vector>

namespace
{

template <int Kind> struct Record {
    std::string name;
    std::vector<int> values;
};

template <int Kind> size_t records_count(const std::string &name)
{
    std::map<std::string, std::shared_ptr<Record<Kind>>> sorted;
    std::unordered_map<std::string, std::vector<Record<Kind>>> groups;
    sorted[name] = std::make_shared<Record<Kind>>();
    groups[name].push_back(*sorted[name]);
    std::function<size_t()> count = [&] { return sorted.size() + groups.size(); };
    return count();
}

__attribute__((used)) size_t unit_run(const std::string &name)
{
    return records_count<1>(name) + records_count<2>(name) + records_count<3>(name) + records_count<4>(name) +
           std::regex_match(name, std::regex("[a-z]+"));
}

} // namespace
