import dataclasses


@dataclasses.dataclass
class Config:
    name: str
    size: int


class Slotted:
    __slots__ = ("first", "unset", "second")


class Both(Slotted):
    pass


class Login:
    def __init__(self):
        self.user, self.password = "ann", "tr0ub4dor"


class Table(dict):
    pass


class Bare:
    pass


class SecretStr:
    def __init__(self, held):
        self.held = held


@dataclasses.dataclass
class Header:
    name: str
    value: str


def build():
    wrapped = [SecretStr("zzTop1zz"), Header("Authorization", "Ym9iOnB3")]
    plain, listed, login, both, table, bare, late = Config("fc1", 3), Config("fc2", 4), Login(), Both(), Table(), Bare(), Bare()
    vars(listed)
    both.first, both.second, both.third = 1, [plain], 3
    table.note = late.gone = 1
    late.itself = late
    del late.gone
    raise ValueError("refused " + login.password)


build()
