#include "prices.hpp"

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
#else
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
#endif

TEST_CASE("Green.Expected")
{
    REQUIRE_THROWS_AS(count_of("many"), std::invalid_argument);
    CHECK_THROWS(stock_of(9));
    CHECK(count_or_default("some") == 7);
}

TEST_CASE("Allowed.Text")
{
    CHECK_THROWS_WITH(count_of("many"), "stoi");
}

TEST_CASE("Allowed.Failure", "[!shouldfail]")
{
    count_of("few");
}

TEST_CASE("Red.Escapes")
{
    price_of("coffee");
}

TEST_CASE("Red.EscapesAgain")
{
    REQUIRE(price_of("milk") == 1);
}

TEST_CASE("Red.InAssertion")
{
    CHECK_NOTHROW(stock_of(9));
}

TEST_CASE("Red.Plain")
{
    REQUIRE(count_or_default("some") == 8);
}
