"""What a tab is looking at. All of it is in the tab's URL."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import parse_qsl, urlencode

from clickscape.dashboard.demo import demo_dataset
from clickscape.dashboard.links import relative
from clickscape.dashboard.security.sign_ins import SignIns
from clickscape.pipeline.analysis import Analysis
from clickscape.pipeline.analysis.saved_models import SavedModel, with_model
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.models import FAMILIES, Model, model_name
from clickscape.pipeline.settings import RECOMMENDED, Settings
from clickscape.pipeline.workspace.datasets import Dataset
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.pipeline.workspace.jobs import Jobs
from clickscape.pipeline.workspace.uploads import Uploads

DEFAULT_NGRAMS, DEFAULT_SIZE, FULL = "1-5", "300", "full"
FILTERS = ("url_contains", "url_lacks", "include", "exclude", "since", "until")
TEXTS = ("scheme", "algorithm", "projection", "outlier_score", "before", *FILTERS)
NUMBERS = ("k", "min_events", "session_minutes", "url_clusters")
KEEP_AUTOMATED = "keep_automated"  # off unless it is ON, unlike the SWITCHES
SWITCHES = ("pauses", "contraction", "phrases")
GROUPS = ("group", "a", "b", "kind", "pinned", "split", "whose", "beside")  # these hold keys of groups
PRESENT, ON, OFF = "present", "on", "off"
SAVED = "saved"  # the id of the saved model that is in force
SEALED = "~"  # before a token that stands for a parameter's text while presenting
SHARED = (
    PRESENT,
    "data",
    SAVED,
    "goal",
    "labels",
    "map",
    "model",
    "ngrams",
    "size",
    *TEXTS,
    *NUMBERS,
    *SWITCHES,
    KEEP_AUTOMATED,
)  # these follow the user from page to page


@dataclass(frozen=True)
class Services:
    """What the app is handed."""

    workspace: Workspace
    jobs: Jobs
    opening: Dataset  # shown where a URL names no dataset
    uploads: Uploads = field(default_factory=Uploads)
    password: str = field(default="", repr=False)
    prefix: str = ""  # the path at which a proxy shows the server, as "/clickscape"

    @property
    def shared(self) -> bool:
        """Whether several people may be using the server."""
        return bool(self.password)

    @cached_property
    def sign_ins(self) -> SignIns:
        return SignIns(self.password, self.workspace.folder)

    def default_dataset(self) -> Dataset:
        """Another one if the opening one has been deleted, and the demo if all have."""
        datasets = self.workspace.datasets
        if self.opening.id in datasets:
            return datasets[self.opening.id]
        return next(iter(datasets.all()), None) or demo_dataset(self.workspace)

    def view(self, search: str | None) -> "View":
        return View(self, dict(parse_qsl((search or "").removeprefix("?"))))


@dataclass(frozen=True)
class View:
    services: Services
    params: Mapping[str, str]

    def __getitem__(self, name: str) -> str:
        """A parameter's value, unsealed. Only `params` may be written back into a page, a link or an address."""
        value = self.params.get(name, "")
        if self.presenting and value.startswith(SEALED) and name != "data":
            return self.services.workspace.notes(self.dataset.id).unseal(value.removeprefix(SEALED)) or value
        return value

    def number(self, name: str) -> int | None:
        try:
            return int(self[name]) if self[name] else None
        except ValueError:
            raise InputError(f"{name} must be a whole number, not “{self[name]}”.") from None

    @cached_property
    def dataset(self) -> Dataset:
        return self.services.workspace.datasets[self["data"]] if self["data"] else self.services.default_dataset()

    @property
    def presenting(self) -> bool:
        return self.params.get(PRESENT) == ON

    @property
    def saved_model(self) -> SavedModel | None:
        return self.services.workspace.models[self[SAVED]] if self[SAVED] else None

    @cached_property
    def without_saved_model(self) -> "View":
        return View(self.services, {name: value for name, value in self.params.items() if name != SAVED})

    @cached_property
    def analysis(self) -> Analysis:
        """It reads stored results only: slow work belongs to the worker. While presenting, it is redacted."""
        chosen: dict = {name: self[name] for name in TEXTS if self[name]}
        chosen |= {name: self.number(name) for name in NUMBERS if self[name]}
        chosen |= {name: self[name] != "off" for name in SWITCHES} | {KEEP_AUTOMATED: self[KEEP_AUTOMATED] == ON}
        workspace, settings = self.services.workspace, Settings(model=self._model(), **chosen)
        analysis = Analysis.of_dataset(workspace, self.dataset.id, settings, goal=self["goal"], stored_only=True)
        if model := self.saved_model:
            analysis = with_model(analysis, model)
        if self["map"] and self["map"] == analysis.map.versions[1]:
            analysis = analysis.having(refine_map=True)
        return analysis.redacted() if self.presenting else analysis

    @property
    def lenient_analysis(self) -> Analysis:
        """Without its settings if they are impossible, so that a page can be shown with the controls that mend them."""
        try:
            return self.analysis
        except InputError:
            return View(self.services, {"data": self.dataset.id}).analysis

    def link(self, path: str, **params: object) -> str:
        """The address of a page, with this view's dataset and model."""
        kept = {name: self.params.get(name) for name in SHARED} | params
        query = urlencode({name: value for name, value in kept.items() if value not in ("", None)})
        return relative(f"{path}?{query}" if query else path)

    def _model(self) -> str:
        family, size = self["model"] or RECOMMENDED, self["size"] or DEFAULT_SIZE
        if size == FULL:  # only n-gram counts have a size of their own
            size = "" if family in FAMILIES and "ngrams" in FAMILIES[family].takes else DEFAULT_SIZE
        return model_name(family, self["ngrams"] or DEFAULT_NGRAMS, size)


def model_params(name: str, scheme: str) -> dict[str, str]:
    """The parameters of a URL that choose a model."""
    model = Model.named(name)
    return {
        "model": "" if model.family == RECOMMENDED else model.family,
        "ngrams": model.ngram_range,
        "size": str(model.size or (FULL if model.ngram_range else "")),
        "scheme": "" if scheme == Settings(model=name).scheme else scheme,
    }
