"""Arrays as .npy files, memory-mapped on opening."""

from dataclasses import fields
from pathlib import Path

import numpy as np


def load_mapped(folder: Path, name: str) -> np.ndarray:
    return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))


def save_fields(record: object, folder: Path, name: str) -> None:
    """Save each array of a dataclass to a file. The fields' names are thus part of the index's format."""
    for field, array in vars(record).items():
        np.save(folder / f"{name}_{field}.npy", array)


def load_fields(kind: type, folder: Path, name: str) -> dict[str, np.ndarray]:
    """Memory-map the arrays that `save_fields` wrote for a dataclass of this kind, by field."""
    return {field.name: load_mapped(folder, f"{name}_{field.name}") for field in fields(kind)}
