// The unit that crashes in the large program. It is linked last, and shares template code with the others.
#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <vector>

struct Customer {
    int discount;
};

struct Order {
    std::string item;
    std::vector<int> prices;
    std::shared_ptr<Customer> customer;
};

static int order_total(const Order &order)
{
    return order.prices.front() - order.customer->discount;
}

int main()
{
    std::map<std::string, Order> by_item{{"lamp", {"lamp", {40}, nullptr}}};
    std::vector<Order> orders{by_item["lamp"], by_item["lamp"]};
    std::sort(orders.begin(), orders.end(),
              [](const Order &left, const Order &right) { return order_total(left) < order_total(right); });
}
