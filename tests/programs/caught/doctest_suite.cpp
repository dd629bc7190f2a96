#include "prices.hpp"

#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>

TEST_CASE("Green.Expected")
{
    REQUIRE_THROWS_AS(count_of("many"), std::invalid_argument);
    CHECK_THROWS(stock_of(9));
    CHECK_THROWS_WITH(count_of("many"), "stoi");
    CHECK(count_or_default("some") == 7);
}

TEST_CASE("Allowed.Failure" * doctest::should_fail())
{
    count_of("few");
}

TEST_CASE("Allowed.Once" * doctest::expected_failures(1))
{
    CHECK(count_of("few") == 1);
}

TEST_CASE("Red.Escapes")
{
    price_of("coffee");
}

TEST_CASE("Red.EscapesAgain")
{
    CHECK_THROWS(count_of("many"));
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
