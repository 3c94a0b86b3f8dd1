import json

import numpy as np
import pandas as pd
import pytest

from clickscape.cli import main
from clickscape.pipeline import analyze
from clickscape.pipeline.behaviour.evaluation.sample import sample_run
from clickscape.pipeline.behaviour.labels.folds import cross_predict, deal
from clickscape.pipeline.behaviour.labels.known import labels_of
from clickscape.pipeline.behaviour.labels.methods import METHODS
from clickscape.pipeline.behaviour.labels.prediction import Prediction, label_columns, prediction
from clickscape.pipeline.behaviour.labels.propagation import neighbour_graph, spread
from clickscape.pipeline.behaviour.labels.quality import class_table, confusion, label_summary, overall
from clickscape.pipeline.behaviour.labels.queue import worth_labelling
from clickscape.pipeline.settings import LABEL_METHODS
from tests.pipeline.logs import blobs, random_paths, two_kinds, visits
from tests.pipeline.runs import run_of, three_kinds


def ids(*rows):
    return [f"v{row:04}" for row in rows]


def labelled(events, labels, **settings):
    pairs = {visitor: name for name, rows in labels.items() for visitor in ids(*rows)}
    return run_of(events, labels=labels_of(pd.Series(pairs)), **settings)


def test_propagation_abstains_where_no_label_reaches():
    vectors, groups = blobs(30, 30, 30)
    known = np.full(90, -1)
    known[[0, 1, 2, 30, 31, 32]] = [0, 0, 0, 1, 1, 1]
    assert np.allclose(spread(neighbour_graph(vectors), known, 2), np.eye(3)[groups, :2])


@pytest.mark.parametrize("method", LABEL_METHODS)
def test_each_method_recovers_two_kinds(method):
    events = visits(*random_paths(60, "abcdefghijkl", 60), *random_paths(60, "mnopqrstuvwx", 60))
    run = labelled(events, {"a": range(8), "b": range(60, 68)}, label_method=method, model="NN-16")
    assert (label_columns(run[prediction])["label"] == np.repeat(["a", "b"], 60)).mean() > 0.9


@pytest.mark.parametrize("method", ["recommended", "propagation", "tags"])
def test_labels_count_and_spread_outside_the_cohort(method):
    events = visits(*random_paths(60, "abcdefghijkl", 60), *random_paths(40, "mnopqrstuvwx", 60))
    labels, outside = {"a": range(10), "b": range(60, 70)}, tuple(ids(*range(60, 80)))
    run = labelled(events, labels, label_method=method, model="FB-1", without=outside)
    assert (label_columns(run[prediction])["label"][70:80] == "b").mean() > 0.7
    assert set(outside[:10]) <= set(sample_run(run).log.visitors)


@pytest.mark.parametrize("method", METHODS)
def test_meaningless_labels_score_as_chance(method):
    run = labelled(two_kinds(), {"a": range(0, 50, 2), "b": range(1, 50, 2)}, label_method=method, model="NN-16")
    assert overall(run[prediction])["accuracy"] < 0.7


def test_no_fit_sees_the_label_that_it_is_scored_on():
    known = np.array([0] * 6 + [1] * 6 + [2, -1])
    echoed = cross_predict(lambda shown: np.eye(4)[shown, :3], known, deal(known))
    assert echoed.any(axis=1).tolist() == [False] * 12 + [True, False]  # the only one of its class is never held out


def test_figures_match_a_case_worked_out_on_paper():
    chances = np.array([[0.9, 0.1], [0.8, 0.2], [0.3, 0.7], [0, 0], [0.4, 0.6]])
    found = Prediction(("common", "rare"), np.array([0, 0, 0, 0, 1]), np.ones(5, bool), chances, chances, (0, 1))
    assert confusion(found).to_numpy().tolist() == [[2, 1, 1], [0, 1, 0]]
    assert overall(found) == {"balanced_accuracy": 0.75, "accuracy": 0.6, "commonest_share": 0.8}
    assert class_table(found).loc["rare"].tolist() == [1, 1, 1, 0.5, 0.5]


@pytest.mark.parametrize("corrections", [{}, {"not bot": [3]}])
def test_five_positives_find_the_rest_by_pace_alone(corrections):
    events = visits(*random_paths(312), gap=20)
    fast = events["visitor"] >= "v0300"
    events.loc[fast, "time"] = events["time"].min() + events[fast].groupby("visitor").cumcount()
    run = labelled(events, {"bot": range(300, 305)} | corrections)
    assert run[prediction].positives_only
    found = np.flatnonzero(label_columns(run[prediction])["label"] == "bot")
    assert found.min() == 300 and len(found) >= 11  # the briefest, with five waits, lie right at the cut
    assert set(run[prediction].ranking(0)[:7]) == set(range(305, 312))
    queued = worth_labelling(run, run[prediction], 4)
    assert np.isin(queued, found).tolist() == [True, True, False, False]  # two from each side of the cut


def test_visitors_unlike_any_known_one_are_not_sure_and_head_the_queue():
    run = labelled(three_kinds(), {"a": range(6), "m": range(60, 66)})
    assert label_columns(run[prediction])["label"].tolist() == ["a"] * 60 + ["m"] * 40 + ["not sure"] * 25
    assert worth_labelling(run, run[prediction], 3).min() >= 100


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("labels", [{"x": [0]}, {"x": [0, 1, 2]}, {"x": [0], "y": [1]}, {"x": [0, 1], "not x": [2]}])
def test_tiny_logs_give_valid_results(labels, method):
    run = labelled(visits("a b", "a b", "a"), labels, label_method=method)
    json.dumps(label_summary(run[prediction]), allow_nan=False)
    assert label_columns(run[prediction]).filter(regex="^(?!rank_)").notna().all(axis=None)
    assert len(worth_labelling(run, run[prediction], 8)) == 3 - sum(map(len, labels.values()))


def test_analyze_labels_brief_visitors_too():
    events = visits(*random_paths(30), *random_paths(30, "uvwxyz"), "u v")
    known = dict.fromkeys(ids(*range(6)), "a") | dict.fromkeys(ids(*range(30, 36)), "u")
    brief = analyze(events, labels=known, projection="none").visitors.iloc[-1]
    assert (brief["cluster"], brief["label"]) == (-1, "u")


def test_the_command_writes_labels_and_tells_of_unknown_ids(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    two_kinds().to_csv("log.csv", index=False)
    pd.DataFrame({"visitor": ids(0, 1, 30, 31, 99), "label": list("aabbb")}).to_csv("known.csv", index=False)
    assert main(["analyze", "log.csv", "--labels", "known.csv", "--out", ".", "--projection", "none"]) == 0
    assert pd.read_csv("visitors.csv").columns[-6:].tolist() == [
        "label",
        "confidence",
        "p_a",
        "p_b",
        "rank_a",
        "rank_b",
    ]
    assert json.loads((tmp_path / "summary.json").read_text())["labels"]["cross_validation"]["tested"] == 4
    printed = capsys.readouterr().out
    assert "“v0099”" in printed
    assert "recall" not in printed  # two of each cannot measure it
    assert analyze("log.csv", labels="visitors.csv", projection="none").labelling.known == 4
