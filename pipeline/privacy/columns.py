"""Declaring what each column of a table holds, so that the redactor knows what to do with it."""

from enum import Enum, auto
from fnmatch import fnmatchcase

import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype


class Kind(Enum):
    ID = auto()  # a visitor's id
    LOG_TEXT = auto()  # text from the log: a page's name, an event in words, an attribute's value
    QUOTING = auto()  # a sentence of ours with text from the log marked in it; see `quotes`
    USER_TEXT = auto()  # what a user wrote, or a name that they can change
    TERM = auto()  # one of a fixed set of our own words, such as an event's type or a category
    NUMBER = auto()  # a number, a time, or yes and no


class Undeclared(TypeError):
    """A table holds something that its declaration does not allow for. This is a bug, and never the user's mistake."""


class Table:
    """The columns that a table may have, by kind. Each argument is names with spaces between them; `p_*` is a pattern.

    A table is `personal` if it is about single people, as any with ids is. The redactor is stricter with those.
    """

    def __init__(
        self,
        *,
        ids: str = "",
        log_text: str = "",
        quoting: str = "",
        user_text: str = "",
        terms: str = "",
        numbers: str = "",
        personal: bool = False,
    ) -> None:
        declared = zip(Kind, (ids, log_text, quoting, user_text, terms, numbers), strict=True)
        self._kinds = {name: kind for kind, names in declared for name in names.split()}
        self.personal = personal or bool(ids)

    def kinds(self, table: pd.DataFrame) -> dict[str, Kind]:
        """The kind of each of its columns. Raises Undeclared for any other column, and for text among numbers."""
        if len(table) and not _is_number(table.index):
            raise Undeclared("A table's index may hold only numbers.")
        return {name: self._kind(name, column) for name, column in table.items()}

    def _kind(self, name: str, column: pd.Series) -> Kind:
        matching = (kind for pattern, kind in self._kinds.items() if fnmatchcase(name, pattern))
        if (kind := self._kinds.get(name) or next(matching, None)) is None:
            raise Undeclared(f"The column “{name}” is not declared.")
        if kind is Kind.NUMBER and not _is_number(column) and column.notna().any():
            raise Undeclared(f"The column “{name}” is declared as numbers, and holds {column.dtype}.")
        return kind


def _is_number(values: pd.Series | pd.Index) -> bool:
    return is_numeric_dtype(values) or is_datetime64_any_dtype(values)
