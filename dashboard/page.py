"""What the shell needs to know of a page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter

from dash import Dash
from dash.development.base_component import Component

from clickscape.dashboard.view import Services, View
from clickscape.pipeline.analysis import Analysis, Need
from clickscape.pipeline.workspace.jobs import Job

DATA, MODEL, CLUSTERING, MAP = TOOLBAR = ("data", "model", "clustering", "map")  # the toolbar's groups of controls


@dataclass(frozen=True)
class Page:
    path: str
    title: str
    needs: Sequence[Need]  # worked out, with progress shown, before the page is drawn
    layout: Callable[[View], Component]
    register: Callable[[Dash, Services], None] | None = None  # adds its callbacks
    icon: str | None = None  # a page with an icon is listed in the navigation
    analysis: Callable[[View], Analysis] = attrgetter("analysis")  # of which `needs` are worked out
    # Finds long work that the page shows as it goes, and starts it when a `retry` button has been pressed.
    job: Callable[[View, bool], Job | None] | None = None
    default_groups: Callable[[View], dict[str, str]] = lambda _: {}  # the keys for parameters that an address omits
    question: str = ""  # that the page answers; it stands above the heading
    toolbar: Sequence[str] = TOOLBAR  # the groups that change what it shows
    live: bool = False  # laid out once; its callbacks then follow the `view` store
    presentable: bool = False  # all that it says of visitors and pages comes from `view.analysis`
