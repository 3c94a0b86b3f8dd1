"""The file of a saved model. Later releases must open it, so every field is written and read by name.

It is lines of ASCII: a header in JSON, the model in JSON, and then one line of base64 for each array that the model
refers to. Nothing in it is compressed, and nothing names a class. docs/saved-models.md describes the fields.
"""

import base64
import hashlib
import json
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.clusters.assigning import Boundaries
from clickscape.pipeline.behaviour.embeddings.embed import Embedding
from clickscape.pipeline.behaviour.embeddings.frequency import BinaryEmbedding, FrequencyEmbedding
from clickscape.pipeline.behaviour.embeddings.recommended import RecommendedEmbedding
from clickscape.pipeline.behaviour.embeddings.saved_model import EventRules, Extents, SavedCluster, SavedModel
from clickscape.pipeline.behaviour.embeddings.styles import Styles
from clickscape.pipeline.behaviour.embeddings.token_order import TokenOrder
from clickscape.pipeline.behaviour.embeddings.vocabulary import Vocabulary
from clickscape.pipeline.behaviour.sequences.build import PAUSES, Sequences
from clickscape.pipeline.behaviour.sequences.url_clusters import UrlClusters
from clickscape.pipeline.engine.arrays import hashes
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.pages.templates import Templates
from clickscape.pipeline.models import MAX_SIZE, Model
from clickscape.pipeline.settings import MAX_K, MODEL_MEGABYTES, SAVED_SETTINGS, Settings

T = TypeVar("T")
FORMAT, VERSION = "clickscape-model", 1
HEADER_BYTES = 1000
OUTLINE_BYTES = 20 * 10**6  # parsed JSON takes many times its size in memory
MOST_ARRAYS = 100
FLOATS, HASHES = "<f4", "<u8"
TEMPLATE_LISTS = ("apps", "languages", "id_slots", "pages", "common")
SPELLED = "languages"  # the one of these lists that is kept as text
KEY_LISTS = ("ignored", "counted", "before")


def model_text(model: SavedModel) -> str:
    """The content of the model's file. Raises InputError if that would be too large to be opened."""
    writer = _Writer()
    outline = json.dumps(writer.model(model))
    body = "\n".join([outline, *writer.arrays, ""])
    if len(body) + HEADER_BYTES > MODEL_MEGABYTES * 10**6 or len(outline) > OUTLINE_BYTES:
        raise InputError(f"This model is too large to save: {len(body) / 1e6:,.0f} MB. Choose a smaller size.")
    header = {"format": FORMAT, "version": VERSION, "sha256": hashlib.sha256(body.encode()).hexdigest()}
    return f"{json.dumps(header)}\n{body}"


def read_model(file: Path) -> SavedModel:
    """Raises InputError for a file that is missing, foreign, newer, too large or damaged."""
    most = MODEL_MEGABYTES * 10**6
    try:
        with file.open("rb") as stream:
            _checksum(header := stream.readline(HEADER_BYTES), file.name)
            if file.stat().st_size > most or len(body := stream.read(most + 1)) > most:
                raise InputError(f"{file.name} is larger than the limit of {MODEL_MEGABYTES} MB for a model.")
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.") from error
    return parse_model(header + body, file.name)


def parse_model(content: bytes, name: str = "The model") -> SavedModel:
    header, _, body = content.replace(b"\r\n", b"\n").partition(b"\n")  # as Git or a mail program may leave it
    checksum = _checksum(header, name)
    try:
        outline, *arrays = body.split(b"\n", MOST_ARRAYS)
        _require(hashlib.sha256(body).hexdigest() == checksum and len(outline) <= OUTLINE_BYTES)
        model = _Reader(arrays).model(json.loads(outline), checksum[:16])
        _try_out(model)
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError, InputError) as error:
        raise InputError(f"{name} is damaged, or has been edited. Save the model again.") from error
    return model


def _checksum(line: bytes, name: str) -> str:
    """That of the rest of the file, from a header of a version that can be read."""
    try:
        header = json.loads(line[:HEADER_BYTES])
    except (ValueError, RecursionError):
        header = None
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise InputError(f"{name} is not a Clickscape model. Save one on the Models page, or with --save-model.")
    if isinstance(version := header.get("version"), int) and version > VERSION:
        raise InputError(
            f"{name} was saved by a newer Clickscape, in format {version}. This one reads format {VERSION}: upgrade it."
        )
    return str(header.get("sha256")) if version == VERSION else ""


class _Writer:
    def __init__(self) -> None:
        self.arrays: list[str] = []

    def model(self, model: SavedModel) -> dict[str, Any]:
        templates, extents = model.rules.templates, model.extents
        return {
            "name": model.name,
            "clusters": [
                {"name": each.name, "found_name": each.found_name, "colour": each.colour, "share": each.share}
                for each in model.clusters
            ],
            "made_from": {
                "visitors": model.visitors,
                "agreement": model.agreement,
                "misfit": model.misfit,
                "silhouettes": model.silhouettes,
            },
            "settings": {name: getattr(model.settings, name) for name in SAVED_SETTINGS},
            "templates": {
                name: (list if name == SPELLED else _hashed)(getattr(templates, name)) for name in TEMPLATE_LISTS
            },
            "page_edits": dict(templates.edits),
            "events": {name: _hashed(getattr(model.rules, name)) for name in KEY_LISTS},
            "buttons": _hashed(model.buttons),
            "url_clusters": dict(zip(model.url_clusters.pages, model.url_clusters.clusters.tolist(), strict=True)),
            "embedding": self.embedding(model.embedding),
            "weights": self.array(model.boundaries.weights),
            "offsets": self.array(model.boundaries.offsets),
            "centres": self.array(extents.centres),
            "least_cosines": self.array(extents.least_cosines),
            "tokens": self.vocabulary(extents.tokens),
        }

    def embedding(self, embedding: Embedding) -> dict[str, Any]:
        if isinstance(embedding, BinaryEmbedding):
            return {"kind": "binary", "vocabulary": self.vocabulary(embedding.vocabulary)}
        if isinstance(embedding, FrequencyEmbedding):
            parts = {"vocabulary": self.vocabulary(embedding.vocabulary), "axes": self.array(embedding.axes)}
            return {"kind": "ngrams", "ngrams": embedding.ngrams, "sublinear": embedding.sublinear, **parts}
        assert isinstance(embedding, RecommendedEmbedding)
        order = embedding.order
        return {
            "kind": "views",
            "views": embedding.views,
            "wrappers": embedding.wrappers,
            "vocabularies": {view: self.vocabulary(each) for view, each in embedding.vocabularies.items()},
            "usual_pace": self.array(embedding.usual_pace),
            "order": order and {"vocabulary": self.vocabulary(order.vocabulary), "weights": self.array(order.weights)},
            "styles": embedding.styles and embedding.styles.traits,
            "axes": self.array(embedding.axes),
        }

    def vocabulary(self, vocabulary: Vocabulary) -> dict[str, Any]:
        return {"hashes": self.array(vocabulary.features.to_numpy(), HASHES), "idf": self.array(vocabulary.idf)}

    def array(self, values: np.ndarray | None, kind: str = FLOATS) -> dict[str, Any] | None:
        if values is None:
            return None
        self.arrays.append(base64.b64encode(values.astype(kind).tobytes()).decode())
        return {"array": len(self.arrays) - 1, "shape": values.shape}


class _Reader:
    """Whatever is amiss raises one of the errors that `parse_model` catches."""

    def __init__(self, arrays: list[bytes]) -> None:
        self.arrays = arrays

    def model(self, found: dict[str, Any], identifier: str) -> SavedModel:
        about, edits, urls = found["made_from"], found["page_edits"], found["url_clusters"]
        lists: dict[str, Any] = {
            name: (_index if name == SPELLED else _hashes)(found["templates"][name]) for name in TEMPLATE_LISTS
        }
        templates = Templates(**lists, edits=tuple(zip(edits, _texts([*edits.values()]), strict=True)))
        real, shuffled = map(float, about["silhouettes"])
        return SavedModel(
            name=_text(found["name"]),
            settings=_settings(found["settings"]),
            rules=EventRules(templates, *(_hashes(found["events"][name]) for name in KEY_LISTS)),
            buttons=_hashes(found["buttons"]),
            url_clusters=UrlClusters(_index([*urls]), np.array([_of(int, each) for each in urls.values()], int)),
            embedding=self.embedding(found["embedding"]),
            boundaries=Boundaries(self.array(found["weights"]), self.array(found["offsets"])),
            extents=Extents(
                self.array(found["centres"]), self.array(found["least_cosines"]), self.vocabulary(found["tokens"])
            ),
            clusters=tuple(map(_cluster, found["clusters"])),
            visitors=_of(int, about["visitors"]),
            agreement=_share(about["agreement"]),
            misfit=_share(about["misfit"]),
            silhouettes=(real, shuffled),
            id=identifier,
        )

    def embedding(self, found: dict[str, Any]) -> Embedding:
        if found["kind"] == "binary":
            return BinaryEmbedding(self.vocabulary(found["vocabulary"]))
        if found["kind"] == "ngrams":
            shortest, longest = (_of(int, each) for each in found["ngrams"])
            ngrams, axes = Model("FB", (shortest, longest)).ngrams, found["axes"]
            vocabulary, sublinear = self.vocabulary(found["vocabulary"]), _of(bool, found.get("sublinear", False))
            return FrequencyEmbedding(ngrams, vocabulary, axes and self.array(axes), sublinear)
        _require(found["kind"] == "views" and len(found["vocabularies"]) <= len(self.arrays))
        order, pace, styles = found["order"], found["usual_pace"], found["styles"]
        if order is not None:
            order = TokenOrder(self.vocabulary(order["vocabulary"]), self.array(order["weights"]))
            _require(order.weights.shape == order.vocabulary.idf.shape)
        return RecommendedEmbedding(
            views={view: _share(length) for view, length in found["views"].items()},
            wrappers=_texts(found["wrappers"]),
            vocabularies={view: self.vocabulary(each) for view, each in found["vocabularies"].items()},
            usual_pace=pace and self.array(pace),
            order=order,
            styles=None if styles is None else Styles(_texts(styles)),
            axes=self.array(found["axes"]),
        )

    def vocabulary(self, found: dict[str, Any]) -> Vocabulary:
        features, idf = pd.Index(self.array(found["hashes"], HASHES)), self.array(found["idf"])
        _require(features.is_unique and features.shape == idf.shape)
        return Vocabulary(features, idf)

    def array(self, found: dict[str, Any], kind: str = FLOATS) -> np.ndarray:
        line, self.arrays[found["array"]] = self.arrays[found["array"]], b"?"  # read once, which bounds the memory
        values = np.frombuffer(base64.b64decode(line, validate=True), kind).reshape(found["shape"])
        _require(np.isfinite(values).all())
        return values.copy()


def _hashed(listed: pd.Index) -> list[str]:
    """Pages and events are only ever looked up, so the file need not name them. In hex, as JSON rounds numbers."""
    return [f"{each:016x}" for each in sorted(listed if listed.dtype == np.uint64 else hashes(listed))]


def _hashes(values: Any) -> pd.Index:
    return pd.Index(np.array([int(each, 16) for each in _texts(values)], np.uint64))


def _settings(found: dict[str, Any]) -> Settings:
    for name, kinds in SAVED_SETTINGS.items():
        _require(isinstance(found[name], kinds))
    _require(found["min_events"])
    return Settings(**{name: found[name] for name in SAVED_SETTINGS})


def _cluster(found: dict[str, Any]) -> SavedCluster:
    _require(0 <= _of(int, found["colour"]) <= MAX_K)
    return SavedCluster(_text(found["name"]), _text(found["found_name"]), found["colour"], _share(found["share"]))


def _try_out(model: SavedModel) -> None:
    """Embed one visit, which shows whether the parts fit together."""
    tokens, pages = _index([*PAUSES, "url:/"]), _index(["/"])
    visit = Sequences(tokens, pages, np.arange(2), np.array([len(PAUSES)]), np.zeros(1, int), np.ones(1, bool))
    vector = model.embedding.apply(visit)
    dimensions, count = vector.shape[1], len(model.clusters)
    _require(1 <= count <= MAX_K and (dimensions <= MAX_SIZE or not isinstance(vector, np.ndarray)))
    _require(model.boundaries.weights.shape == model.extents.centres.shape == (count, dimensions))
    _require(model.boundaries.offsets.shape == model.extents.least_cosines.shape == (count,))
    _require(len(model.url_clusters.pages))


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("Not as the format has it.")


def _of(kind: type[T], value: Any) -> T:
    _require(isinstance(value, kind))
    return value


def _share(value: Any) -> float:
    _require(0 <= value <= 1)
    return float(value)


def _text(value: Any) -> str:
    """Encoding refuses half of a surrogate pair, which JSON can hold and no page could show."""
    return _of(str, value).encode().decode()


def _texts(values: Any) -> tuple[str, ...]:
    return tuple(map(_text, _of(list, values)))


def _index(values: Any) -> pd.Index:
    return pd.Index(_texts(values), "str")
