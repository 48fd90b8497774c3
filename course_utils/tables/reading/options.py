"""The options of `read_table`, checks of names and size, and the parts of messages."""

import difflib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

MAX_BYTES = 10**9
SPACES = r"\s+"  # as `sep`: any number of spaces


@dataclass(frozen=True)
class Options:
    """What the caller has said about a file. None leaves a choice to the reader."""

    encoding: str | None = None
    sep: str | None = None
    sheet: str | None = None
    skip: int | None = None
    footer: int | None = None
    names: Sequence[str] | None = None
    header: bool | None = None
    header_rows: int | None = None
    decimal: str | None = None
    dayfirst: bool | None = None
    yearfirst: bool | None = None
    missing: Sequence[str] | None = None
    text: Sequence[str] = ()

    def __post_init__(self) -> None:
        for name, least in {"skip": 0, "footer": 0, "header_rows": 1}.items():
            count = getattr(self, name)
            if count is not None and (type(count) is not int or count < least):
                raise ValueError(f"`{name}` must be a whole number of at least {least}.")
        for name in ("header", "dayfirst", "yearfirst"):
            if getattr(self, name) not in (None, True, False):
                raise ValueError(f"`{name}` must be True or False, without quotes.")
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"`decimal` must be '.' or ',', not {self.decimal!r}.")
        if self.sep and self.sep != SPACES and len(str(self.sep).encode()) != 1:
            raise ValueError(f"`sep` must be one character, not {self.sep!r}.")
        if any(isinstance(x, str | int | float) for x in (self.names, self.missing, self.text)):
            raise ValueError("`names`, `missing` and `text` must be lists, as in ['a'].")

    def with_text(self, name: str) -> str:
        """Write the option that also keeps the column `name` as text."""
        return option(text=[*self.text, name])


def option(**one: object) -> str:
    """Write an option for a message, exactly as the caller must give it."""
    ((name, value),) = one.items()
    return f"`{name}={value!r}`"


def note(message: str) -> None:
    """Tell the caller what was assumed or changed."""
    print(f"Note: {message}")


def check_names(wanted: Iterable[str], names: Sequence[str]) -> None:
    """Stop at a name that is no column, and offer the nearest one."""
    for name in wanted:
        if name not in names:
            folded = {other.casefold(): other for other in names}
            (nearest,) = difflib.get_close_matches(str(name).casefold(), folded, n=1, cutoff=0)
            raise ValueError(f"There is no column {name!r}. The nearest is {folded[nearest]!r}.")


def check_size(size: int) -> None:
    """Stop if `size` bytes of expanded data are too many."""
    if size > MAX_BYTES:
        raise ValueError(
            "The data, without compression, is over the limit of 1 GB. Lesson 11 shows how to read "
            "larger files in parts."
        )
