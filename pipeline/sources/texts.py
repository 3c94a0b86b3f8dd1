"""A column of text that repeats itself, so that work on it is done once for each distinct value."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True, eq=False)
class Texts:
    """Row i is `values[code[i]]`. Unlike a Categorical, it can be mapped and joined without expanding."""

    code: np.ndarray  # (rows,) int32
    values: pd.Series  # distinct after `map`, `join` or `where`; some may be unused

    @staticmethod
    def of(texts: pd.Series) -> "Texts":
        code, values = pd.factorize(texts)
        return Texts(code.astype(np.int32), pd.Series(values, dtype="str"))

    @staticmethod
    def repeat(text: str, rows: int) -> "Texts":
        return Texts(np.zeros(rows, np.int32), pd.Series([text], dtype="str"))

    @staticmethod
    def join(parts: Sequence["Texts"]) -> "Texts":
        """The parts end to end."""
        number, values = pd.factorize(pd.concat([part.values for part in parts]))
        numbers = np.split(number.astype(np.int32), np.cumsum([len(part.values) for part in parts]))
        return Texts(np.concatenate([numbers[i][part.code] for i, part in enumerate(parts)]), pd.Series(values))

    def map(self, function: Callable[[pd.Series], pd.Series]) -> "Texts":
        return Texts.join([Texts(self.code, function(self.values))])

    def test(self, predicate: Callable[[pd.Series], pd.Series]) -> np.ndarray:
        return predicate(self.values).to_numpy(bool)[self.code]

    def equals(self, text: str) -> np.ndarray:
        return self.test(lambda values: values == text)

    def take(self, rows: np.ndarray) -> "Texts":
        return Texts(self.code[rows], self.values)

    def where(self, keep: np.ndarray, other: "Texts | str" = "") -> "Texts":
        other = Texts.repeat(other, 1) if isinstance(other, str) else other
        both = Texts.join([self, other])
        return Texts(np.where(keep, *np.split(both.code, [len(keep)])), both.values)

    def compact(self) -> "Texts":
        """The same rows, with only the values in use, sorted."""
        used = np.zeros(len(self.values), bool)
        used[self.code] = True
        number, values = pd.factorize(self.values.where(used), sort=True)
        return Texts(number.astype(np.int32)[self.code], pd.Series(values))

    def expand(self) -> pd.Series:
        return pd.Series(self.values.array.take(self.code))


Columns = dict[str, Texts]


def row_keys(columns: Columns) -> np.ndarray:
    """An int64 for each row, equal exactly where the rows are."""
    key, size = np.zeros(1, np.int64), 1
    for column in columns.values():
        if size * len(column.values) >= 2**63:
            key, distinct = pd.factorize(key)
            size = len(distinct)
        key, size = key * len(column.values) + column.code, size * len(column.values)
    return key
