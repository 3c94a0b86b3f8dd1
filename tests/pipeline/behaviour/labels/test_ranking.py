import pandas as pd
import pytest

from clickscape.pipeline import InputError
from clickscape.pipeline.analysis.labelling import LABELS, OWN
from clickscape.pipeline.behaviour.labels.known import labels_of
from clickscape.pipeline.behaviour.labels.quality import interval
from clickscape.sample_data import simulate
from tests.pipeline.runs import analysed, changed, opener, run_of, three_kinds


@pytest.fixture(scope="module")
def site():
    """A run on 300 simulated people and 20 scrapers, and the ids of each."""
    events, truth = vars(simulate(300, scrapers=20)).values()
    return run_of(events), *(truth["visitor"][truth["oddity"] == kind].tolist() for kind in ("scraper", ""))


def labelling(run, **labels):
    pairs = {visitor: name for name, visitors in labels.items() for visitor in visitors}
    return analysed(changed(run, labels=labels_of(pd.Series(pairs)))).labelling


@pytest.mark.parametrize(("first", "humans"), [(0, 0), (5, 1), (10, 5), (15, 60)])
def test_five_scrapers_head_the_ranking_and_claim_nobody_else(site, first, humans):
    run, scrapers, people = site
    found = labelling(run, bot=scrapers[first : first + 5], human=people[:humans])
    assert found.ranking("bot", 20)["visitor"].isin(scrapers).sum() >= 14
    assert 10 <= found.cut("bot") <= 20
    assert not found.enough_labels()


def test_most_are_like_neither_five_bots_nor_one_human(site):
    run, scrapers, people = site
    table = labelling(run, bot=scrapers[:5], human=people[:1]).table()
    unsure = table[table["label"] == "not sure"]
    assert len(unsure) > 250
    assert not unsure[["confidence", "p_bot", "p_human"]].any(axis=None)
    assert sorted(table["rank_bot"].dropna()) == list(range(1, len(table) - 5))


def test_a_fair_sample_labels_everyone(site):
    run, scrapers, people = site
    found = labelling(run, bot=scrapers[:5], human=people[:60])
    assert (found.table().set_index("visitor")["label"][people] == "human").mean() > 0.97


def test_five_examples_support_no_more_than_six_in_seven(site):
    table = labelling(site[0], bot=site[1][:5]).table()
    assert table["confidence"][~table["known"]].max() == pytest.approx(6 / 7)


def test_an_interval_matches_wilsons_formula():
    assert interval(1, 10) == pytest.approx((10 / 13.8416, 1))


@pytest.mark.parametrize("humans", [0, 1])
@pytest.mark.parametrize("cut", [0, 3, 40])
def test_a_moved_cut_gives_the_label_to_exactly_those_above_it(site, humans, cut):
    run, scrapers, people = site
    found = labelling(run, bot=scrapers[:5], human=people[:humans])
    table = found.cut_at("bot", cut).table().query("not known")
    assert set(table["visitor"][table["label"] == "bot"]) == set(found.ranking("bot", cut)["visitor"])
    assert table["rank_bot"].equals(found.table().query("not known")["rank_bot"])


@pytest.mark.parametrize(("label", "cut", "cause"), [("bat", 1, "one for: bot"), ("bot", -1, "cannot be -1")])
def test_an_impossible_cut_is_explained(site, label, cut, cause):
    with pytest.raises(InputError, match=cause):
        labelling(site[0], bot=site[1][:5]).cut_at(label, cut)


def test_suspicious_visitors_do_not_count_against_a_label(site):
    run, scrapers, _ = site
    found = labelling(run, bot=scrapers[:5], suspicious=scrapers[5:10])
    assert found.ranking("bot", 10)["visitor"].isin(scrapers).sum() >= 9
    assert found.cut("bot") > found.cut("suspicious")


def test_marks_join_labels_and_fine_corrects(tmp_path):
    analysis = opener(tmp_path, three_kinds())()
    analysis.annotations.mark("label", ["v0100", "v0101", "v0102"], "odd")
    analysis.annotations.mark("verdict", ["v0100"], "suspicious")
    analysis.annotations.mark("verdict", ["v0000", "v0060"], "fine")
    both = analysis.with_labels(OWN).labelling
    assert both.table().query("known")["label"].value_counts().to_dict() == {"odd": 3, "fine": 2}
    assert both.prediction.positives_only
    assert analysis.with_labels(LABELS).labelling.known == 3
