from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

from clickscape.pipeline.ingest.log.events import SECOND
from tests.pipeline.logs import random_paths, visits
from tests.pipeline.runs import score_visitors

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture
def planted(simulation, shop):
    return simulation.truth.set_index("visitor")["oddity"][shop.table.index] != ""


@pytest.mark.parametrize("tick", [1, SECOND, 60 * SECOND])
def test_planted_oddities_rank_first_however_coarse_the_clock(shop, planted, tick):
    table = score_visitors(replace(shop.log, time=shop.log.time // tick * tick), shop.lexicon)
    assert average_precision_score(planted, table["score"]) > 0.9


def test_few_visitors_are_called_odd(shop):
    assert 0.01 <= shop.table["odd"].mean() <= 0.03


@pytest.mark.parametrize(
    ("visitor", "signals"),
    [
        ("reload", {"Repetition", "Going in circles"}),
        ("ping-pong", {"Loop"}),
        ("lost", {"Going in circles"}),
        ("metronome", {"Steady beat"}),
        ("jitter", {"Steady beat"}),
        ("hurry", {"Pace"}),
        ("walker", {"Unusual path"}),
        ("crawler", {"Breadth"}),
        ("prober", {"Rare actions"}),
        ("enumerator", {"Repetition"}),
        ("restarter", {"Many sessions"}),
    ],
)
def test_an_oddity_is_found_by_the_signal_that_fits_it(news, visitor, signals):
    assert news.table.loc[visitor, "odd"]
    assert news.table.loc[visitor, "signal"] in signals


def test_the_stretch_is_the_odd_part_of_the_visit(news):
    assert news.table.loc["reload", ["start", "stop"]].tolist() == [5, 30]


def test_a_long_ordinary_visit_is_not_odd(news):
    assert not news.table.loc["loyal", "odd"]


def test_a_herd_does_not_set_the_norm_for_its_own_action(readers, visit, scored):
    random = np.random.default_rng(0)
    herd = [visit(f"herd{number}", ["/login"] * 20, random.lognormal(3, 1.1, 20)) for number in range(24)]
    assert scored(pd.concat([readers, *herd])).table.filter(like="herd", axis=0)["odd"].all()


@pytest.mark.parametrize("within", [0, 0.002])
def test_a_batch_of_events_is_neither_haste_nor_a_beat(readers, visit, scored, within):
    urls = readers.loc[readers["visitor"] == "loyal", "url"].tolist()[:24]
    batched = visit("batched", urls, np.where(np.arange(24) % 12, within, 40))
    assert scored(pd.concat([readers, batched])).table.loc["batched", "signal"] not in {"Pace", "Steady beat"}


def test_a_visitor_with_100_000_events_comes_first(readers, visit, scored):
    table = scored(pd.concat([readers, visit("bot", ["/news/a", "/news/b"] * 50_000, 1)])).table
    assert table["score"].idxmax() == "bot"


@pytest.mark.parametrize(
    "events",
    [
        visits(*["a b a b a b a b c c c c"] * 50, gap=1),
        visits("a a a a a a a a a", gap=1),
        visits(*"abcabc"),
        visits("a"),
    ],
    ids=["all alike", "one visitor", "one event each", "one event"],
)
def test_nobody_is_odd_with_nobody_to_differ_from(scored, events):
    assert (scored(events).table["score"] == 0).all()


def test_a_log_needs_no_urls(scored):
    events = visits(*random_paths(100), "a " * 40, gap=5).rename(columns={"url": "event"})
    assert scored(events).table["score"].idxmax() == "v0100"


@pytest.mark.parametrize("kept", [0, 5])
def test_visitors_without_events_keep_an_empty_row(shop, kept):
    table = score_visitors(shop.log.where((shop.log.owner % 10) < kept), shop.lexicon)
    assert len(table) == len(shop.table)
    assert table.iloc[[5, -1]].to_numpy().tolist() == [[0, False, "", "", 0, 0]] * 2


def test_every_run_gives_the_same_table(shop):
    assert score_visitors(shop.log, shop.lexicon).equals(shop.table.reset_index(drop=True))


def test_the_highest_hundred_have_reasons(shop):
    highest = shop.table[shop.table["score"] > 0].nlargest(100, "score")
    assert (highest["reason"] != "").all()
    assert (highest["start"] < highest["stop"]).all()
