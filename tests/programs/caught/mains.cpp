// One main for each macro. The exception is the reason for the failure in those that start with CAUSE.
#include "prices.hpp"

#include <cstdlib>
#include <iostream>

struct shop_error : std::exception {
    std::string text;
    int code = 3;
    explicit shop_error(const std::string &item) : text("there is no " + item + " in this shop, and never was")
    {
    }
    const char *what() const noexcept override
    {
        return text.c_str();
    }
};

static __attribute__((noinline, unused)) int order(int count)
{
    if (count)
        throw shop_error("coffee"); // OWN
    return 0;
}

int main(int count, char **)
{
#if defined CAUSE_RETURNS
    try {
        return count_of("many");
    } catch (const std::out_of_range &) {
        return 0;
    } catch (const std::exception &error) {
        std::cerr << error.what() << "\n";
    }
    return 3;
#elif defined CAUSE_STATUS_STAYS
    int status = 3;
    try {
        status = count_of("many");
    } catch (...) {
        std::cerr << "failed\n";
    }
    return status;
#elif defined CAUSE_IN_LOOP
    int status = 0;
    for (int i = 0; i < count + 2; i++) {
        try {
            std::cout << count_of(i == 1 ? "many" : "1");
        } catch (const std::exception &) {
            status = 3;
        }
    }
    return status;
#elif defined CAUSE_EXITS
    try {
        order(count);
    } catch (const shop_error &error) {
        std::exit(error.code);
    }
#elif defined CAUSE_WITH_INNER_HANDLER
    try {
        return count_of("many");
    } catch (const std::exception &) {
        try {
            stock_of(count + 9);
        } catch (const std::exception &) {
            std::cerr << "no log either\n";
        }
        return 3;
    }
#elif defined FALLBACK_FAILS
    try {
        return count_of("many");
    } catch (const std::exception &) {
        return stock_of(count + 2);
    }
#elif defined DEFAULT_THEN_FAILS
    int port;
    try {
        port = count_of("many");
    } catch (const std::exception &) {
        port = 80;
    }
    if (stock_of(count) < port)
        return 3;
#elif defined ALWAYS_FAILS
    try {
        std::cout << std::stoi("many");
    } catch (const std::exception &) {
        std::cout << "default";
    }
    std::cerr << "no settings\n";
    return 3;
#elif defined FAILED_BEFORE
    int status = stock_of(count + 2);
    try {
        std::cout << count_of("many");
    } catch (const std::exception &) {
    }
    return status;
#else // it tries again
    for (int i = 0; i < count + 2; i++) {
        try {
            std::cout << count_of(i ? "1" : "many");
            break;
        } catch (const std::exception &) {
        }
    }
    return stock_of(count + 2);
#endif
}
