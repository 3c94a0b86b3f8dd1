"""Form analogies: one form's field - another's field + that one's submit button should be the first's button."""

from collections.abc import Iterator
from itertools import permutations, product

import numpy as np
import pandas as pd

from benchmarks.bench import Bench
from benchmarks.markdown import spread
from clickscape.pipeline.behaviour.events.equations import ranked
from clickscape.pipeline.behaviour.events.training import COMPANY_REACH, SIZE, Space, train
from clickscape.pipeline.behaviour.lexicon.build import Lexicon, build_lexicon
from clickscape.pipeline.engine.arrays import unit
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.ingest.read import read_events
from clickscape.sample_data import SITES

FIELDS = {"Clicked": "click", "Typed": "text"}
SKIP_GRAM_EPOCHS = 10


def measure(bench: Bench) -> dict[str, pd.DataFrame]:
    return {f"Form analogies: {site}, {bench.visitors:,} visitors": _table(bench, site) for site in SITES}


def answer_ranks(space: Space, vectors: np.ndarray, site: str, kind: str) -> np.ndarray:
    """The right button's rank from 1, for every two fields of different forms. A term without a vector is a miss."""
    ranks = []
    for first, other in permutations(SITES[site].forms, 2):
        answer, plus = (_row(space, "click", form.submit.selector) for form in (first, other))
        fields = ([_row(space, kind, field.selector) for field in form.fields] for form in (first, other))
        for start, minus in product(*fields):
            known = min(start, minus, plus, answer) >= 0
            ranks.append(ranked(vectors, [start, plus], [minus]).index.get_loc(answer) + 1 if known else np.inf)
    return np.array(ranks)


def untrained(space: Space) -> np.ndarray:
    """Random, as PV-DBOW leaves them."""
    return unit(np.random.default_rng(0).standard_normal(space.vectors.shape))


def _row(space: Space, kind: str, selector: str) -> int:
    rows = np.flatnonzero(space.events["token"].to_numpy() == f"{kind}:{selector.split()[-1].lower()}")
    return rows[0] if len(rows) else -1


def _table(bench: Bench, site: str) -> pd.DataFrame:
    rows = []
    for seed in range(bench.repeats):
        log = read_events([bench.simulated(site, seed)[0]]).whole
        words = build_lexicon(log)
        space = train(log, words)
        for (method, vectors), (name, kind) in product(_methods(log, words, space), FIELDS.items()):
            ranks = answer_ranks(space, vectors, site, kind)
            rows.append({"Method": method, "Fields": name, "Top 3": np.mean(ranks <= 3), "Top 1": np.mean(ranks == 1)})
    return pd.DataFrame(rows).groupby(["Method", "Fields"], sort=False, as_index=False).agg(spread)


def _methods(log: EventLog, words: Lexicon, space: Space) -> Iterator[tuple[str, np.ndarray]]:
    from gensim.models import Word2Vec

    yield "Clickscape", space.vectors
    texts = words.actions["text"].to_numpy()[words.action_of[log.code]]
    sessions = [part.tolist() for part in np.split(texts, np.flatnonzero(log.opens_session)[1:])]
    model = Word2Vec(sessions, vector_size=SIZE, window=COMPANY_REACH, sg=1, epochs=SKIP_GRAM_EPOCHS, workers=1)
    yield "Skip-gram", unit(model.wv[space.events["event"].tolist()])
    yield "Untrained", untrained(space)
