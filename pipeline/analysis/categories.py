"""Categories and profiles without a log: for single pages and for a browser's history."""

from datetime import date
from os import PathLike
from pathlib import Path

import pandas as pd

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.interests.classifier.pages_file import read_lines
from clickscape.pipeline.interests.histories.read import read_history
from clickscape.pipeline.interests.ontology.about import About
from clickscape.pipeline.interests.ontology.entries import Selection
from clickscape.pipeline.interests.profiles.browsing import browsing_of_history, taught_by
from clickscape.pipeline.interests.profiles.picker import search_categories
from clickscape.pipeline.interests.profiles.profile import Profile
from clickscape.pipeline.progress import Report, silent
from clickscape.pipeline.settings import Lens, day
from clickscape.pipeline.workspace.folder import Workspace, opened

__all__ = ["About", "add_history", "classify", "classify_file", "import_ontology", "profile", "search_categories"]


def classify(
    pages: pd.DataFrame, *, method: str = "recommended", workspace: Workspace | Path | str | None = None
) -> pd.DataFrame:
    """The category, score and terms of each row of `pages`, which has any of the columns url, title, text and html.

    The ontology and the corrections are those of the `workspace`, by default the user's own.
    """
    kept_in = opened(workspace)
    return kept_in.ontology.classifier(method).classify(pages, taught=taught_by(kept_in.profiles.corrections()))


def classify_file(
    file: Path, workspace: Workspace, method: str, encoder: str | None, progress: Report, encoding: str | None = None
) -> pd.DataFrame:
    """url, category, score, terms, and whether the line was `bad`: for a file with a page on each line, as JSON."""
    progress("Opening the ontology", 0)
    classifier, taught = workspace.ontology.classifier(method, encoder), taught_by(workspace.profiles.corrections())
    batches = read_lines(file, lambda share: progress("Classifying", share), encoding)
    found = [pages[["url", "bad"]].join(classifier.classify(pages, taught)) for pages in batches]
    if all(batch["bad"].all() for batch in found):
        raise InputError(f"{file.name} has no pages. Give one JSON object a line, with url, title, text or html.")
    return pd.concat(found, ignore_index=True)


def profile(
    history: str | PathLike[str],
    *,
    weighting: str = "vote",
    period: str = "long",
    since: date | str | None = None,
    until: date | str | None = None,
    sensitive: bool = False,
    encoding: str | None = None,
    workspace: Workspace | Path | str | None = None,
    progress: Report = silent,
) -> Profile:
    """The interests in a browser's history file, of which nothing is kept. The choices are those of `Lens`.

    The `workspace` is as for `classify`. Raises InputError for a mistake in the file or the choices.
    """
    lens, kept_in = Lens(weighting, period, day(since), day(until), sensitive), opened(workspace)
    progress("Reading the history", 0)
    visits, corrections = read_history(Path(history), encoding).visits, kept_in.profiles.corrections()
    browsing = browsing_of_history(visits, kept_in.ontology, corrections, lambda done: progress("Classifying", done))
    return Profile.of(browsing, lens)


def add_history(workspace: Workspace, file: Path, name: str, encoding: str | None = None) -> tuple[str, str, int]:
    """Keep a browser's history in the workspace. Returns its id, the name that it got, and the rows skipped."""
    history = read_history(file, encoding)
    kept = workspace.profiles.add_history(name, history.visits)
    return kept.id, kept.name, history.skipped


def import_ontology(
    workspace: Workspace,
    source: Path | str,
    branches: list[str],
    depth: int | None,
    progress: Report,
    encoding: str | None = None,
) -> tuple[dict[str, int], dict[str, int]]:
    """Use the ontology in a file or folder, or at a URL. Returns the rows skipped by reason, and left out by branch."""
    from clickscape.pipeline.interests.ontology.importing import import_path, import_url  # slow to load

    selection = Selection(frozenset(map(str.title, branches)), depth)
    if isinstance(source, Path):
        imported = import_path(workspace.ontology, source, selection, progress, encoding)
    else:
        imported = import_url(workspace.ontology, source, selection, progress)
    return dict(imported.skipped), dict(imported.left_out)
