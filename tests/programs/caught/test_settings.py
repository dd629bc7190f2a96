import pytest
import settings
import unittest


@pytest.fixture
def broken():
    return settings.load("")


@pytest.mark.parametrize("text", ["{a", "[1,"])
def test_load(text):
    settings.load(text)


def test_with_fixture(broken):
    pass


class TestPort:
    def test_missing(self):
        print("some output")
        settings.port({})


def test_size():
    settings.size(0)


def test_plain():
    assert settings.load("1") == 2


def test_not_raised():
    with pytest.raises(ValueError):
        settings.load("1")


class Old(unittest.TestCase):
    def test_equal(self):
        self.assertEqual(1, 2)


def test_green_refused():
    with pytest.raises(ValueError):
        settings.port({})


@pytest.mark.xfail
def test_green_some_day():
    settings.load(None)


def test_green_skipped():
    pytest.skip()
