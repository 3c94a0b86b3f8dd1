"""Missing steps, odd combinations and brief visitors."""

import numpy as np
import pytest

from clickscape.pipeline.behaviour.outliers.score import fit_norms, score_batch
from tests.pipeline.logs import random_paths, visits
from tests.pipeline.runs import readable

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

ODD = {
    "skipper": "a b cart thanks",
    "brief": "thanks",
    "twice": "a cart pay thanks b cart thanks",
    "both": "a b c x y z",
}


@pytest.fixture(scope="module")
def site(scored):
    """Buyers, of whom half buy again, readers of other pages, and then the `ODD`."""
    buyers = [f"{path} cart pay thanks" + " a cart pay thanks" * (n % 2) for n, path in enumerate(random_paths(600))]
    return scored(visits(*buyers, *random_paths(600, "uvwxyz"), *ODD.values()))


@pytest.fixture(scope="module")
def odd(site):
    return site.table.tail(len(ODD)).set_axis(list(ODD))


def test_only_those_who_break_a_rule_are_odd(site, odd):
    assert odd["odd"].all()
    assert odd["signal"].tolist() == ["Missing step"] * 3 + ["Odd combination"]
    assert not site.table["signal"].iloc[: -len(ODD)].isin(odd["signal"]).any()


def test_the_reason_names_the_step(odd):
    assert odd["reason"]["skipper"].endswith(
        "but skipped this step: Viewed /pay. Of the 603 visitors who do the one, >99% do the other too."
    )
    assert odd["reason"]["twice"].startswith(
        "Viewed /thanks 2 times, but a step before it less often: Viewed /pay once."
    )
    assert "Each is common, but 1 of 1,204 visitors did both" in odd["reason"]["both"]


def test_pages_that_are_seen_together_in_any_order_are_no_steps(scored):
    random = np.random.default_rng(0)
    table = scored(visits(*(" ".join(random.permutation(list("abcd"))) for _ in range(300)), "a b c")).table
    assert "Missing step" not in set(table["signal"])


def test_one_rare_action_is_odd_where_all_do_much_the_same(scored):
    table = scored(visits(*random_paths(500), "a admin")).table
    assert table.iloc[-1][["odd", "reason"]].tolist() == [
        True,
        "Viewed /admin once. 1 of 501 visitors did that at all.",
    ]


def test_a_newcomer_is_held_to_the_rules_of_the_sample(site):
    norms, _ = fit_norms(site.log.of(np.arange(1200)), site.lexicon)
    assert score_batch(norms, site.log.of(np.arange(1200, 1204)), site.lexicon)["odd"].all()


def test_robots_are_scored_and_shape_no_norm(scored):
    whole = scored(visits(*["cart thanks"] * 100, *["cart pay thanks"] * 300, "cart thanks"))
    robots = np.arange(401) < 100
    table = readable(fit_norms(whole.log, whole.lexicon, robots=robots)[1])
    assert not whole.table["odd"].any()
    assert table["odd"].tolist() == [True] * 100 + [False] * 300 + [True]
    assert "Of the 301 human visitors" in table["reason"].iloc[-1]
    assert fit_norms(whole.log, whole.lexicon, robots=robots | True)[1].equals(fit_norms(whole.log, whole.lexicon)[1])


def test_a_visit_that_the_log_cuts_off_misses_no_step(scored):
    hours = {"first": 0, "before a gap": 99.9, "after a gap": 200, "last": 299.9, "midway": 50}
    cut = ["pay thanks", "a b cart", "pay thanks", "a b cart", "pay thanks"]
    events = visits(*(f"{path} cart pay thanks" for path in random_paths(600)), *random_paths(600), *cut, gap=5)
    usual = np.linspace(0.1, 99.8, 600)
    starts = np.r_[usual[::2], 200 + usual[::2], usual[1::2], 200 + usual[1::2], list(hours.values())] * 3600
    events["time"] += starts[events["visitor"].str[1:].astype(int)].astype(int)
    signals = scored(events).table["signal"].tail(len(cut))
    assert (signals == "Missing step").tolist() == [False, False, False, False, True]
