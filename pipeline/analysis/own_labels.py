"""The labels that a user keeps in the workspace."""

import pandas as pd

from clickscape.pipeline.behaviour.inputs import Labels
from clickscape.pipeline.behaviour.labels.known import NOT_SURE, check_classes
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.workspace.notes import Notes


def own_classes(notes: Notes) -> list[str]:
    return notes.values("label")


def add_labels(notes: Notes, labels: Labels) -> None:
    """They replace those visitors' earlier labels, and an empty one removes it. A class keeps its first spelling."""
    given = pd.Series(labels.values, labels.visitors, dtype="str").str.strip()
    if (given.str.casefold() == NOT_SURE).any():
        raise InputError(f"“{NOT_SURE}” stands for no prediction, so it cannot be a label.")
    kept = set(notes.marks("label").drop(given.index, errors="ignore").unique())
    given = given.str.casefold().map({name.casefold(): name for name in kept}).astype("str").fillna(given)
    check_classes({*kept, *given.unique()} - {""})
    for label, visitors in given.groupby(given):
        notes.mark("label", visitors.index.tolist(), label)


def label_as(notes: Notes, visitors: list[str], label: str) -> None:
    add_labels(notes, Labels(tuple(visitors), (label,) * len(visitors)))


def remove_class(notes: Notes, label: str) -> None:
    marks = notes.marks("label")
    notes.mark("label", marks.index[marks == label], "")
