"""The Python interface to categories and profiles."""

from datetime import date
from os import PathLike
from pathlib import Path

import pandas as pd

from clickscape.pipeline.interests.histories.read import read_history
from clickscape.pipeline.interests.profiles.browsing import browsing_of_history, taught_by
from clickscape.pipeline.interests.profiles.lens import Lens, day
from clickscape.pipeline.interests.profiles.profile import Profile
from clickscape.pipeline.progress import Report, silent
from clickscape.pipeline.workspace.folder import Workspace


def classify(
    pages: pd.DataFrame, *, method: str = "recommended", workspace: Workspace | Path | str | None = None
) -> pd.DataFrame:
    """The category, score and terms of each row of `pages`, which has any of the columns url, title, text and html.

    The ontology and the corrections are those of the `workspace`, by default the user's own.
    """
    opened = _opened(workspace)
    return opened.ontology.classifier(method).classify(pages, taught=taught_by(opened.profiles.corrections()))


def profile(
    history: str | PathLike[str],
    *,
    weighting: str = "vote",
    period: str = "long",
    since: date | str | None = None,
    until: date | str | None = None,
    sensitive: bool = False,
    workspace: Workspace | Path | str | None = None,
    progress: Report = silent,
) -> Profile:
    """The interests in a browser's history file, of which nothing is kept. The choices are those of `Lens`.

    The `workspace` is as for `classify`. Raises InputError for a mistake in the file or the choices.
    """
    lens, opened = Lens(weighting, period, day(since), day(until), sensitive), _opened(workspace)
    progress("Reading the history", 0)
    visits, corrections = read_history(Path(history)).visits, opened.profiles.corrections()
    browsing = browsing_of_history(visits, opened.ontology, corrections, lambda done: progress("Classifying", done))
    return Profile.of(browsing, lens)


def _opened(workspace: Workspace | Path | str | None) -> Workspace:
    return workspace if isinstance(workspace, Workspace) else Workspace(workspace)
