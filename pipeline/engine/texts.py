"""Dictionary-encoded columns of text, so that work is done once for each distinct value."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

Coded = tuple[np.ndarray, pa.Array]  # the fields of a Texts, as Arrow hands them over


@dataclass(frozen=True, eq=False)
class Texts:
    """A column of text whose row i is `values[code[i]]`. Unlike a Categorical, it maps and joins without expanding."""

    code: np.ndarray  # (rows,) int32
    values: pd.Series  # distinct; some may be unused

    @staticmethod
    def of(texts: pd.Series) -> "Texts":
        code, values = pd.factorize(texts)
        return Texts(code.astype(np.int32), pd.Series(values, dtype="str"))

    @staticmethod
    def of_parts(parts: Sequence[Coded]) -> "Texts":
        """Concatenate parts that each have their own codes and values."""
        if len(parts) == 1:
            return Texts(parts[0][0], pd.Series(parts[0][1], dtype="str"))
        coded = pa.concat_arrays([values for _, values in parts]).dictionary_encode(null_encoding="encode")
        numbers = np.split(coded.indices.to_numpy(), np.cumsum([len(values) for _, values in parts[:-1]]))
        code = np.concatenate([number.take(code) for number, (code, _) in zip(numbers, parts, strict=True)])
        return Texts(code, pd.Series(coded.dictionary, dtype="str"))

    @staticmethod
    def repeat(text: str, rows: int) -> "Texts":
        return Texts(np.zeros(rows, np.int32), pd.Series([text], dtype="str"))

    @staticmethod
    def join(parts: Sequence["Texts"]) -> "Texts":
        """Concatenate columns."""
        return Texts.of_parts([part.coded for part in parts])

    @property
    def coded(self) -> Coded:
        values = pa.array(self.values, pa.large_string())
        return self.code, values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values

    def map(self, function: Callable[[pd.Series], pd.Series]) -> "Texts":
        mapped = function(self.values)
        return self if mapped.equals(self.values) else Texts.of(mapped).take(self.code)

    def test(self, predicate: Callable[[pd.Series], pd.Series]) -> np.ndarray:
        """Return whether each row satisfies `predicate`, which sees only the distinct values."""
        return predicate(self.values).to_numpy(bool).take(self.code)

    def equals(self, text: str) -> np.ndarray:
        return self.test(lambda values: values == text)

    def take(self, rows: np.ndarray) -> "Texts":
        return Texts(self.code[rows] if rows.dtype == bool else self.code.take(rows), self.values)

    def where(self, keep: np.ndarray, other: "Texts | str" = "") -> "Texts":
        """Keep the rows for which `keep` is true, and take the rest from `other`."""
        if isinstance(other, Texts):
            both = Texts.join([self, other])
            return Texts(np.where(keep, *np.split(both.code, [len(keep)])), both.values)
        found = np.flatnonzero(self.values == other)
        values = self.values if len(found) else pd.concat([self.values, pd.Series([other])], ignore_index=True)
        return Texts(np.where(keep, self.code, np.int32(found[0] if len(found) else len(self.values))), values)

    def compact(self) -> "Texts":
        """Return the same rows, without the values that are unused."""
        code, used = renumbered(self.code, len(self.values))
        return Texts(code, pd.Series(self.values.array.take(used)))

    def sorted(self) -> "Texts":
        """Return the same rows, recoded so that codes compare as their texts do."""
        number, values = pd.factorize(self.values, sort=True)
        return Texts(number.astype(np.int32).take(self.code), pd.Series(values))

    def expand(self) -> pd.Series:
        """Return the column as a plain Series."""
        if len(self.values) == 1 and self.values.iloc[0] == "":  # zeros that are never written take no memory
            offsets, text = pa.py_buffer(np.zeros(len(self.code) + 1, np.int64)), pa.py_buffer(b"")
            return pd.Series(pa.LargeStringArray.from_buffers(len(self.code), offsets, text), dtype="str")
        return pd.Series(self.coded[1].take(self.code), dtype="str")


Columns = dict[str, Texts]


def renumbered(code: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Renumber codes below `count` without gaps. Return the new codes, and the old code for each new one."""
    in_use, number = np.zeros(count, bool), np.empty(count, np.int32)
    in_use[code] = True
    used = np.flatnonzero(in_use)
    number[used] = np.arange(len(used), dtype=np.int32)
    return number.take(code), used


def factorized(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Do as `pd.factorize`, but with int32 codes, and without a hash table sized for every row."""
    coded = pa.array(keys).dictionary_encode()
    return coded.indices.to_numpy(), coded.dictionary.to_numpy()


def row_numbers(columns: Iterable[Texts]) -> tuple[np.ndarray, np.ndarray]:
    """Number the distinct rows in order of appearance. Return each row's int32 number, and a row for each number."""
    row, distinct = factorized(row_keys(dict(enumerate(columns))))
    example = np.empty(len(distinct), np.int32)
    example[row] = np.arange(len(row), dtype=np.int32)
    return row, example


def row_keys(columns: Mapping[Any, Texts]) -> np.ndarray:
    """Return an int64 key for each row. Two keys are equal exactly if their rows are equal in every column."""
    first, *others = columns.values()
    key, size = first.code.astype(np.int64), len(first.values)
    for column in others:
        if size * len(column.values) >= 2**63:
            key, distinct = pd.factorize(key)
            size = len(distinct)
        if len(column.values) > 1:
            key *= len(column.values)
            key += column.code
            size *= len(column.values)
    return key


def is_utf8(text: bytes) -> bool:
    """Arrow checks several times as fast as Python decodes, but takes longer to start."""
    if text.isascii():
        return True
    offsets = pa.py_buffer(np.array([0, len(text)], np.int64))
    try:
        pa.LargeStringArray.from_buffers(1, offsets, pa.py_buffer(text)).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def before(texts: pd.Series, separator: str) -> pd.Series:
    """Each text up to its first separator, or whole. A regular expression takes several times as long."""
    pieces = pc.split_pattern(pa.array(texts, pa.large_string()), separator, max_splits=1)
    return pd.Series(pc.list_element(pieces, 0), dtype="str").set_axis(texts.index)
