from prices import price_of


def test_tea():
    assert price_of("tea") == 250


def test_coffee():
    assert price_of("coffee") == 300


def test_cocoa():
    assert price_of("cocoa") == 280
