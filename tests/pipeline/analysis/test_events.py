import numpy as np
import pandas as pd
import pytest

from benchmarks.analogies import FIELDS, answer_ranks, untrained
from clickscape.pipeline import InputError, event_vectors
from clickscape.pipeline.behaviour.events.stages import event_space
from clickscape.sample_data import simulate
from clickscape.sample_data.simulator import DEMO_SITE
from tests.pipeline.logs import two_kinds, visits
from tests.pipeline.runs import analysed, batched_run_of, opener, rows_of


@pytest.fixture(scope="module")
def site():
    return event_vectors(simulate(900).events)


@pytest.mark.parametrize("kind", FIELDS.values())
def test_form_analogies_find_the_button_and_untrained_vectors_do_not(site, kind):
    space = site._context.run[event_space]
    assert np.mean(answer_ranks(space, space.vectors, DEMO_SITE, kind) <= 3) >= 0.8
    assert np.mean(answer_ranks(space, untrained(space), DEMO_SITE, kind) <= 3) < 0.1


def test_every_example_has_its_answer_on_top_and_no_term_among_the_answers(site):
    examples = site.examples()
    assert len(examples) == 4
    assert examples["start"][0].startswith("Typed in")
    for start, minus, plus, answer in examples.itertuples(index=False):
        answers = site.solve([start, plus], minus, count=1000)["event"].tolist()
        assert answers[0] == answer
        assert not {start, minus, plus} & set(answers)


def test_nearest_events_and_clusters_are_those_of_the_same_visitors():
    found = event_vectors(two_kinds(), k=2)
    assert set(found.nearest("Viewed /u", 5)["event"]) == {f"Viewed /{page}" for page in "vwxyz"}
    assert rows_of(found.clusters("Viewed /u"), "cluster", "visitors") == [(1, len(found.visitors("Viewed /u")))]


def test_forerunners_are_counted_within_a_visit():
    found = event_vectors(visits(*["a x"] * 6, *["b x b"] * 2, *["x c b"] * 6, gap=5))
    assert rows_of(found.leads_to("Viewed /x"), "event", "times", "share", "rate") == [
        ("Viewed /a", 6, 6 / 14, 1),
        ("Viewed /b", 2, 2 / 14, 2 / 10),
        ("Viewed /c", 0, 0, 0),
    ]


def test_rare_and_unknown_events_are_told_apart():
    found = event_vectors(visits(*["a b"] * 5, "a rare", gap=5))
    assert found.left_out == 1
    with pytest.raises(InputError, match="too rare"):
        found.nearest("Viewed /rare")
    with pytest.raises(InputError, match="no such event"):
        found.nearest("Viewed /never")


def test_vectors_repeat_whichever_visitor_model_is_chosen():
    pd.testing.assert_frame_equal(event_vectors(two_kinds()).vectors, event_vectors(two_kinds(), model="NN-8").vectors)


@pytest.mark.parametrize(("paths", "placed"), [(["a"], 0), (["a", "b"] * 6, 0), (["a a"] * 6, 0), (["a b"] * 6, 2)])
def test_a_tiny_log_gives_tiny_tables(paths, placed):
    found = event_vectors(visits(*paths, gap=5))
    assert np.isfinite(found.map("tsne")[["x", "y"]]).all(axis=1).sum() == placed
    assert found.examples().empty


def failing(*paths):
    """As `visits`, but a page whose name ends in `!` is not found."""
    events = visits(*paths, gap=5)
    titles = np.where(events["url"].str.endswith("!"), "Page not found", "")
    return events.assign(title=titles, url="https://x.com" + events["url"].str.rstrip("!"))


MISSING = "Hit the error “Page not found”"


@pytest.mark.parametrize("batches", [1, 3])
def test_every_occurrence_of_an_error_has_a_forerunner_and_an_address(batches):
    events = failing(*["a old!"] * 6, "rare old!", "gone! gone!", "a b")
    found = analysed(batched_run_of(events, batches)).events
    failures, before = found.failures(MISSING), found.leads_to(MISSING)
    assert (failures.times, failures.opening, failures.distinct_addresses) == (9, 1, 2)
    assert rows_of(failures.addresses, "address", "times", "visitors") == [("x.com/old", 7, 7), ("x.com/gone", 2, 1)]
    assert rows_of(before.head(1), "event", "share", "rate") == [("Viewed /a", 6 / 9, 6 / 7)]
    assert dict(rows_of(before, "event", "times")) == {"Viewed /a": 6, "Viewed /rare": 1, MISSING: 1}


def test_an_error_needs_no_vector():
    found = event_vectors(failing(*["a b"] * 6, "a gone!"))
    assert rows_of(found.leads_to(MISSING), "event", "times") == [("Viewed /a", 1)]
    with pytest.raises(InputError, match="not an error"):
        found.failures("Viewed /a")


def test_presenting_lists_no_rare_sensitive_or_hidden_address(tmp_path):
    events = failing(*["a old! hiv-test! staff/list!"] * 6, *["a ann-lee!"] * 4)
    found = opener(tmp_path, events)().hiding(["page:x.com/staff"]).redacted().events
    failures = found.failures(MISSING)
    assert (failures.times, failures.addresses["address"].tolist()) == (22, ["x.com/old"])
