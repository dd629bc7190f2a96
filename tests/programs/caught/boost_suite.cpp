#include "prices.hpp"

#define BOOST_TEST_MODULE shop
#define BOOST_TEST_DYN_LINK
#include <boost/test/unit_test.hpp>

BOOST_AUTO_TEST_SUITE(Green)
BOOST_AUTO_TEST_CASE(Expected)
{
    BOOST_CHECK_THROW(count_of("many"), std::invalid_argument);
    BOOST_CHECK_EQUAL(count_or_default("some"), 7);
}
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(Red)
BOOST_AUTO_TEST_CASE(Escapes)
{
    price_of("coffee");
}

BOOST_AUTO_TEST_CASE(EscapesAgain)
{
    BOOST_CHECK_EQUAL(price_of("milk"), 1);
}

BOOST_AUTO_TEST_CASE(InAssertion)
{
    BOOST_REQUIRE(stock_of(9));
}

BOOST_AUTO_TEST_CASE(Plain)
{
    BOOST_REQUIRE_EQUAL(count_or_default("some"), 8);
}
BOOST_AUTO_TEST_SUITE_END()
