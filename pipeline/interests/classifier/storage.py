"""Arrays as .npy files, memory-mapped on opening."""

from dataclasses import fields
from pathlib import Path

import numpy as np


def mapped(folder: Path, name: str) -> np.ndarray:
    return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))


def save_fields(record: object, folder: Path, name: str) -> None:
    """A file for each array of a dataclass."""
    for field, array in vars(record).items():
        np.save(folder / f"{name}_{field}.npy", array)


def mapped_fields(kind: type, folder: Path, name: str) -> dict[str, np.ndarray]:
    return {field.name: mapped(folder, f"{name}_{field.name}") for field in fields(kind)}
