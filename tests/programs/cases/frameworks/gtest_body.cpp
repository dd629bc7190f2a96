// what: A googletest body uses a fixture member that a misspelt SetUp never created.
// flags: $(pkg-config --cflags --libs gtest_main)
// stdout: varies
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: prices
// never: app+0x
#include <gtest/gtest.h>

#include <memory>
#include <vector>

class CartTest : public testing::Test
{
  protected:
    void setUp()
    {
        prices = std::make_unique<std::vector<int>>();
    }
    std::unique_ptr<std::vector<int>> prices;
};

TEST(Arithmetic, Adds)
{
    EXPECT_EQ(2 + 2, 4);
}

TEST_F(CartTest, HoldsOneItem)
{
    prices->push_back(3); // CULPRIT
    EXPECT_EQ(prices->size(), 1u);
}
