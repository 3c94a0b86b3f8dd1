import pytest

from clickscape.pipeline import InputError
from clickscape.pipeline.behaviour.sequences.filtering import choose_cohort, events_of_interest
from clickscape.pipeline.behaviour.stages import cohort
from clickscape.pipeline.ingest.pages.templates import Templates
from clickscape.pipeline.ingest.read import read_events
from clickscape.pipeline.settings import Settings
from tests.pipeline.ingest.reading import T0
from tests.pipeline.logs import visits
from tests.pipeline.runs import run_of


def of_interest(events, **settings):
    return events_of_interest(read_events(events).whole, Settings(**settings), Templates())


def log_of(*lengths):
    log = read_events(visits(*("a " * length for length in lengths))).whole
    return log.visitors, log.lengths


def test_urls_are_included_and_then_excluded():
    log = of_interest(visits("blog shop shop/admin", "blog"), include="^/shop", exclude="admin")
    assert log.catalog["url"].take(log.code).tolist() == ["/shop"]
    assert log.lengths.tolist() == [1, 0]


def test_a_session_whose_first_event_is_dropped_opens_with_the_next():
    assert of_interest(visits("a b c"), exclude="a").opens_session.tolist() == [True, False]


def test_filters_that_leave_nothing_say_so():
    with pytest.raises(InputError, match="No event is left"):
        run_of(visits("a"), include="b")[cohort]


def test_idle_minutes_overrule_session_ids():
    events = visits("a b c", "d").assign(time=[T0, T0 + 100, T0 + 250, T0 + 251], session=list("wxxx"))
    assert of_interest(events, session_minutes=2).opens_session.tolist() == [True, False, True, True]


@pytest.mark.parametrize(
    ("lengths", "asked", "rows"),
    [((4, 5, 9, 9), None, [1, 2, 3]), ((1, 2, 2, 9), None, [1, 2, 3]), ((4, 29, 30), 30, [2])],
    ids=["five by default", "the median of brief visits", "as asked"],
)
def test_the_least_number_of_events(lengths, asked, rows):
    assert choose_cohort(*log_of(*lengths), asked).rows.tolist() == rows


def test_a_minimum_that_nobody_reaches_names_the_most():
    with pytest.raises(InputError, match="the most is 7"):
        choose_cohort(*log_of(3, 7), 8)


def test_a_new_visitor_leaves_the_order_of_the_draw():
    before, after = (choose_cohort(*log_of(*[1] * count), None).order.tolist() for count in (20, 21))
    assert [row for row in after if row != 20] == before != sorted(before)
