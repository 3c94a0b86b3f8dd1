"""Results as bytes, without pickle: a zip of `.npy` arrays, Arrow tables and one JSON outline."""

import dataclasses
import importlib
import io
import json
import zipfile
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse


def encode(value: Any) -> bytes:
    """Serialise arrays, tables and JSON values, and any dataclasses, tuples and dictionaries of them."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("outline", json.dumps(_outline(value, archive)))
    return buffer.getvalue()


def decode(data: bytes) -> Any:
    """Restore what `encode` wrote. The only classes that it builds by name are the pipeline's own dataclasses."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return _value(json.loads(archive.read("outline")), archive)


def _outline(value: Any, archive: zipfile.ZipFile) -> Any:
    if dataclasses.is_dataclass(value):
        fields = {field.name: _outline(getattr(value, field.name), archive) for field in dataclasses.fields(value)}
        return ["dataclass", type(value).__module__, type(value).__name__, fields]
    if isinstance(value, sparse.csr_array):
        return ["sparse", _outline((value.data, value.indices, value.indptr), archive), value.shape]
    if isinstance(value, pd.Index):
        return ["index", _outline(value.to_frame(index=False, name="item"), archive)]
    if isinstance(value, tuple):
        return ["tuple", [_outline(item, archive) for item in value]]
    if isinstance(value, dict):
        return ["dict", {name: _outline(item, archive) for name, item in value.items()}]
    if isinstance(value, np.generic):
        return ["scalar", value.dtype.name, value.item()]
    if not isinstance(value, np.ndarray | pd.DataFrame):
        return ["plain", value]
    name, member = str(len(archive.namelist())), io.BytesIO()
    if isinstance(value, np.ndarray):
        np.save(member, value, allow_pickle=False)
    else:
        value.to_feather(member)
    archive.writestr(name, member.getbuffer())
    return ["array" if isinstance(value, np.ndarray) else "table", name]


def _value(outline: list[Any], archive: zipfile.ZipFile) -> Any:
    match outline:
        case ["dataclass", module, name, fields] if module.startswith("clickscape.pipeline."):
            kind = getattr(importlib.import_module(module), name)  # noqa: TID251 (the class that was stored)
            if isinstance(kind, type) and dataclasses.is_dataclass(kind):
                return kind(**{field: _value(inner, archive) for field, inner in fields.items()})
        case ["sparse", parts, shape]:
            return sparse.csr_array(_value(parts, archive), shape=tuple(shape))
        case ["tuple", items]:
            return tuple(_value(item, archive) for item in items)
        case ["index", table]:
            return pd.Index(_value(table, archive)["item"].rename(None))
        case ["dict", items]:
            return {name: _value(item, archive) for name, item in items.items()}
        case ["scalar", kind, value]:
            return np.dtype(kind).type(value)
        case ["plain", value]:
            return value
        case ["array", name]:
            return np.load(io.BytesIO(archive.read(name)), allow_pickle=False)
        case ["table", name]:
            return pd.read_feather(io.BytesIO(archive.read(name)))
    raise ValueError("Not a stored result.")
