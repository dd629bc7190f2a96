PRICES = {"tea": 250}


def price_of(item):
    return PRICES[item]
