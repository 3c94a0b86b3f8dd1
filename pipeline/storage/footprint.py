"""Roughly how much memory a result takes."""

import dataclasses
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

SMALL = 2000  # bytes: what anything else counts for, so that the number of results is bounded too


def footprint(value: Any) -> int:
    if isinstance(value, np.ndarray | pd.Series | pd.Index):
        return value.nbytes + SMALL
    if isinstance(value, pd.DataFrame):
        return sum(footprint(column) for _, column in value.items()) + SMALL
    if isinstance(value, sparse.csr_array):
        return footprint((value.data, value.indices, value.indptr))
    if dataclasses.is_dataclass(value):
        return footprint(tuple(getattr(value, field.name) for field in dataclasses.fields(value)))
    if isinstance(value, dict):
        return footprint(tuple(value.values()))
    if isinstance(value, tuple | list) and value and not isinstance(value[0], str):
        return sum(map(footprint, value))
    return SMALL
