import numpy as np
import pandas as pd
import pytest

from clickscape.cli import main
from clickscape.pipeline import InputError, evaluate
from clickscape.pipeline.behaviour.evaluation import plan
from clickscape.pipeline.behaviour.evaluation.trials import rare_precision


@pytest.fixture(scope="module")
def events():
    """Two groups of page views, on separate halves of a site, and a coin toss for each visitor."""
    random = np.random.default_rng(0)
    visitor = np.repeat(np.arange(120), 12)
    pages = np.array(list("abcdefgh"))[visitor % 2 * 4 + random.integers(4, size=len(visitor))]
    return pd.DataFrame(
        {
            "visitor": visitor.astype(str),
            "time": pd.to_datetime(1.7e9 + 5 * np.arange(len(visitor)), unit="s"),
            "url": np.char.add("/page-", pages),
            "half": np.where(visitor % 2, "odd", "even"),
            "coin": random.choice(["heads", "tails"], 120)[visitor],
        }
    )


@pytest.fixture(scope="module")
def told():
    return []


@pytest.fixture(scope="module")
def real(events, told):
    return evaluate(events, attribute="half", tell=told.append)


def test_every_table_of_the_paper_is_redone(real):
    assert real.scores.groupby("table", sort=False).size().tolist() == [1, 6, 4, 8, 6]
    assert real.by_neighbours.groupby("method").size().tolist() == [len(plan.NEIGHBOURS)] * 4
    assert real.by_share.groupby("method").size().tolist() == [len(plan.KNOWN_SHARES)] * 7


def test_a_label_that_follows_behaviour_is_learnt(real):
    scores = real.scores.set_index(["model", "scheme"])
    assert scores.loc[[("recommended", "recommended"), ("binary", "C"), ("FB-1", "C")], "accuracy"].tolist() == [
        1,
        1,
        1,
    ]


def test_models_are_ranked_against_a_baseline(real):
    assert (real.baseline.average_precision, real.baseline.accuracy) == (0.5, 0.5)
    assert real.scores.sort_values("rank")["average_precision"].dropna().is_monotonic_decreasing


def test_always_guessing_the_largest_class_scores_the_rare_ones_share():
    truth = np.repeat([0, 1], [95, 5])
    assert rare_precision(truth, np.tile([1.0, 0.0], (100, 1))) == pytest.approx(0.05)


def test_svd_that_keeps_every_axis_keeps_all_variance(real):
    assert real.scores.set_index("model").loc["FB-1/80", "explained_variance"] == pytest.approx(1, abs=1e-3)


def test_a_scheme_that_cannot_apply_is_told_and_left_blank(real, told):
    assert real.scores.loc[real.scores["scheme"] == "A", "accuracy"].isna().all()
    assert any("uses clicks only" in sentence for sentence in told)


@pytest.mark.thorough
def test_no_model_sees_the_labels_that_it_is_scored_on(events):
    chance = evaluate(events, attribute="coin")
    assert chance.scores["accuracy"].max() < 0.68
    assert chance.by_share["accuracy"].max() < 0.68


def test_without_labels_models_are_compared_with_each_other(events, tmp_path, capsys):
    events.to_csv(tmp_path / "log.csv", index=False)
    assert main(["evaluate", str(tmp_path / "log.csv"), "--k", "2"]) == 0
    printed = capsys.readouterr().out
    assert "table 6.1" not in printed
    assert printed.split("Agreement (ARI)")[1].split("\n")[2].split()[:4] == ["Recommended", "1.000", "1.000", "1.000"]


def test_one_class_cannot_score_models(events):
    with pytest.raises(InputError, match="two labels or more"):
        evaluate(events, labels={str(visitor): "bot" for visitor in range(10)})
