#include "prices.hpp"

#include <gtest/gtest.h>

TEST(Green, Expected)
{
    EXPECT_THROW(count_of("many"), std::invalid_argument);
    EXPECT_ANY_THROW(stock_of(9));
    EXPECT_EQ(count_or_default("some"), 7);
}

TEST(Red, Escapes)
{
    price_of("coffee");
}

TEST(Red, EscapesAgain)
{
    EXPECT_EQ(price_of("milk"), 1);
}

TEST(Red, InAssertion)
{
    EXPECT_NO_THROW(stock_of(9));
}

TEST(Red, Plain)
{
    ASSERT_EQ(count_or_default("some"), 8);
}
