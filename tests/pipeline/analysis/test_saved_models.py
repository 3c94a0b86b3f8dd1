import hashlib
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from clickscape.pipeline import InputError, VisitorClusters, save_model
from clickscape.pipeline.analysis import open_log
from clickscape.pipeline.analysis.saved_models import checked_model
from clickscape.pipeline.behaviour.clusters.assigning import Boundaries
from clickscape.pipeline.engine.arrays import hashes, unit
from clickscape.pipeline.settings import MODEL_MEGABYTES
from tests.pipeline.logs import random_paths, visits
from tests.pipeline.runs import opener, three_kinds, wordy_kinds

FORMAT_1 = Path(__file__).parent / "fixtures" / "format-1.model"  # of `three_kinds`, with cluster 1 named Regulars


def clusters_of(analysis):
    return {visitor: group.cluster for group in analysis.groups for visitor in group.ids}


def newcomers(*paths):
    events = visits(*paths, gap=5)
    return events.assign(visitor="new" + events["visitor"])


@pytest.fixture(scope="module")
def estimator():
    return VisitorClusters(k=3).fit(three_kinds())


def test_a_file_of_format_1_still_gives_its_clusters_and_names():
    loaded = VisitorClusters.load(FORMAT_1)
    assert loaded.predict(newcomers("u v w x y", "a b c d e", "m n o p q", "a")).tolist() == [2, 0, 1, -1]
    assert loaded.cluster_names_[1] == "Regulars"


@pytest.mark.parametrize(
    "options", [{"model": "binary", "algorithm": "agglomerative"}, {"model": "FB-1-2/8", "scheme": "D"}]
)
def test_visitors_keep_their_cluster_in_another_file(options, tmp_path):
    events = three_kinds()
    fitted = VisitorClusters(k=5, keep_automated=True, **options).fit(events)
    fitted.save(tmp_path / "kept.model")
    other = pd.concat([events[events["visitor"] > "v0040"], newcomers("a b x y z")]).sample(frac=1, random_state=0)
    again = VisitorClusters.load(tmp_path / "kept.model").predict(other)
    assert fitted.transform(other).index.equals(again.index)
    assert again.drop("newv0000").to_dict() == fitted.labels_["v0041":].to_dict()


def test_what_was_learned_of_pages_and_buttons_and_what_was_left_out_travels_with_the_model():
    """One visitor's log shows neither that /p/101 is a page, nor that the element has two buttons."""
    kinds = [("101", "Buy"), ("101", "Cancel"), ("202", "Buy"), ("202", "Cancel")]
    rows = [
        (f"v{number:02}", step, kind, url, "button.main" * (kind == "click"), caption * (kind == "click"))
        for number, (product, caption) in enumerate(kinds * 10)
        for step, (kind, url) in enumerate([("url", "/noise"), ("url", f"/p/{product}"), ("click", f"/p/{product}")])
    ]
    events = pd.DataFrame(rows, columns=["visitor", "order", "type", "url", "selector", "value"])
    fitted = VisitorClusters(k=4, keep_automated=True, options={"ignored": ["url:/noise"]}).fit(events)
    alone = [fitted.predict(events[events["visitor"] == f"v0{number}"]).item() for number in range(4)]
    assert alone == fitted.labels_.head(4).tolist()
    assert sorted(alone) == [0, 1, 2, 3]
    assert fitted.predict(events.head(2)).tolist() == [-1]  # one event counts, and the model's minimum is two


def test_a_saved_neural_model_keeps_every_cluster(tmp_path):
    events = wordy_kinds().iloc[::2]
    fitted = VisitorClusters(model="NN-8", k=3, keep_automated=True).fit(events)
    fitted.save(tmp_path / "kept.model")
    loaded = VisitorClusters.load(tmp_path / "kept.model")
    assert (loaded.predict(events) == fitted.labels_).all()


def test_boundaries_follow_clusters_that_their_centroids_would_cut():
    angles = np.r_[np.linspace(0, 1, 50), np.linspace(1.2, 1.3, 50)]
    vectors, clusters = unit(np.c_[np.cos(angles), np.sin(angles)]), np.repeat([0, 1], 50)
    assert Boundaries.fit(vectors, clusters, 2, "agglomerative").assign(vectors).tolist() == clusters.tolist()


def test_the_estimator_follows_scikit_learn(estimator):
    copy = clone(estimator).set_params(k=2)
    assert (copy.get_params()["k"], estimator.n_clusters_) == (2, 3)
    with pytest.raises(NotFittedError):
        copy.predict(three_kinds())
    vectors = estimator.transform(newcomers("a b", "never seen"))
    assert np.linalg.norm(vectors.loc["newv0000"]) == pytest.approx(1)
    assert vectors.index.tolist() == ["newv0000", "newv0001"]


def test_misfits_are_counted_and_many_call_for_a_refit(estimator):
    usual = random_paths(20)
    calm, changed = (
        open_log(newcomers(*usual, *random_paths(count, "ghijkl")), use_model=estimator.model_) for count in (0, 20)
    )
    assert calm.summary["saved_model"]["refit"] is False
    assert calm.summary["saved_model"]["empty_clusters"] == [1, 2]
    assert calm.clusters["visitors"].tolist() == [20, 0, 0]
    assert calm.clusters["cluster_name"].tolist() == estimator.cluster_names_
    assert changed.summary["saved_model"]["misfits"] == 20
    assert "20 visitors (50%) fit no cluster" in changed.remarks[1]
    assert "Refit: " in changed.remarks[1]


def test_a_date_filter_does_not_refit(estimator):
    events = three_kinds()
    events["time"] += np.where(events["visitor"] >= "v0100", 86_400 * 30, 0)
    later = open_log(events, use_model=estimator.model_, since=f"{pd.Timestamp(events['time'].max(), unit='s'):%F}")
    assert clusters_of(later) == {f"v{number:04}": 2 for number in range(100, 125)}


def test_an_option_that_contradicts_the_model_is_refused(estimator):
    with pytest.raises(InputError, match=r"brings its own k \(3\)"):
        open_log(three_kinds(), use_model=estimator.model_, k=4)


def test_the_file_holds_no_id_and_nothing_that_fewer_than_five_visitors_share(tmp_path):
    paths = [f"{path} team/visitor-07 p/4711" for path in random_paths(30)]
    paths[:4] = [f"{path} p/90210 rare-illness" for path in paths[:4]]
    events = visits(*paths, gap=5)
    events["visitor"] = events["visitor"].str.replace("v00", "visitor-")
    analysis = open_log(events, scheme="D", k=2, ignored=["url:/rare-illness"])
    save_model(analysis, tmp_path / "kept.model")
    outline = (tmp_path / "kept.model").read_text().splitlines()[1]
    assert [text for text in ("visitor-07", "90210", "rare-illness", "4711") if text in outline] == ["4711"]
    model = save_model(analysis.having(model="binary", scheme="C"), tmp_path / "kept.model")
    assert pd.Index(hashes(pd.Index(["url:/p/90210", "url:/a"]))).isin(
        model.embedding.vocabulary.features
    ).tolist() == [
        False,
        True,
    ]


@pytest.mark.parametrize("scheme", ["recommended", "D"])
def test_the_file_names_no_sensitive_page_and_nobodys_profile(scheme, tmp_path):
    events = visits(*["diabetes diabetes hiv-test users/rose"] * 20, *random_paths(20), gap=5)
    analysis = open_log(events, scheme=scheme, k=2, ignored=["url:/hiv-test"], min_events=2, keep_automated=True)
    assert "iabetes" in "".join(analysis.clusters["cluster_name"])
    model = save_model(analysis, tmp_path / "kept.model")
    assert re.findall("(?i)diabet|hiv|rose", (tmp_path / "kept.model").read_text().splitlines()[1]) == []
    assert clusters_of(open_log(events, use_model=model)) == clusters_of(analysis)


def test_a_name_with_an_id_is_refused(tmp_path):
    events = three_kinds()
    analysis = opener(tmp_path, events.assign(visitor="user-" + events["visitor"]))(k=3)
    analysis.annotations.name_cluster(0, "Like (user-v0003)")
    with pytest.raises(InputError, match="holds a visitor’s id"):
        save_model(analysis, tmp_path / "kept.model")


def edited(**changes):
    """The stored file with other fields, and a checksum to match."""
    header, outline, arrays = FORMAT_1.read_text().split("\n", 2)
    body = f"{json.dumps(json.loads(outline) | changes)}\n{arrays}"
    return f"{json.dumps(json.loads(header) | {'sha256': hashlib.sha256(body.encode()).hexdigest()})}\n{body}"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: "visitor,url\n", "not a Clickscape model"),
        (lambda: "[" * 5000, "not a Clickscape model"),
        (lambda: FORMAT_1.read_text().replace('"version": 1', '"version": 2'), "newer Clickscape, in format 2"),
        (lambda: FORMAT_1.read_text()[:-20], "damaged"),
        (lambda: edited(embedding={"kind": "os.system"}), "damaged"),
        (lambda: edited(clusters=[]), "damaged"),
        (lambda: edited(name=7), "damaged"),
        (lambda: edited(weights={"array": 0, "shape": [10**12, 10**12]}), "damaged"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(content, message, tmp_path):
    (file := tmp_path / "bad.model").write_text(content())
    with pytest.raises(InputError, match=message):
        checked_model(file)


def test_an_oversized_file_is_refused(tmp_path):
    with (file := tmp_path / "huge.model").open("wb") as stream:
        stream.write(FORMAT_1.read_bytes())
        stream.truncate(MODEL_MEGABYTES * 10**6 + 1)
    with pytest.raises(InputError, match="larger than the limit"):
        checked_model(file)
