// The code under test of each framework's suite.
#pragma once

#include <map>
#include <stdexcept>
#include <string>

inline __attribute__((noinline)) double price_of(const std::string &item)
{
    static const std::map<std::string, double> prices{{"tea", 2.5}};
    return prices.at(item) * 2; // MISSING
}

inline __attribute__((noinline)) int stock_of(int shelf)
{
    if (shelf > 3)
        throw std::runtime_error("no such shelf"); // SHELF
    return shelf;
}

inline __attribute__((noinline)) int count_of(const std::string &text)
{
    return std::stoi(text) + 1; // COUNT
}

inline int count_or_default(const std::string &text)
{
    try {
        return count_of(text);
    } catch (const std::exception &) {
        return 7;
    }
}
