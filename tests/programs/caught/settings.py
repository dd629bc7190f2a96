import json


def load(text):
    return json.loads(text)  # LOAD


def port(settings):
    try:
        return settings["port"]  # KEY
    except KeyError as error:
        raise ValueError("no port") from error  # PORT


def size(number):
    assert number > 0, "empty"  # SIZE
