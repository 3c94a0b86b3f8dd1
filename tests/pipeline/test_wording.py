import pytest

from clickscape.pipeline.wording import counted, duration, percent, quoted, shortened


def test_only_one_is_singular():
    assert [counted(count, "visitor") for count in (0, 1, 1.2, 1200)] == [
        "0 visitors",
        "1 visitor",
        "1 visitor",
        "1,200 visitors",
    ]


@pytest.mark.parametrize(
    ("share", "text"),
    [(0, "0%"), (0.001, "<1%"), (1 / 200, "<1%"), (0.006, "1%"), (0.62, "62%"), (199 / 200, ">99%"), (1, "100%")],
)
def test_a_percentage_never_rounds_some_to_none_or_most_to_all(share, text):
    assert percent(share) == text


@pytest.mark.parametrize(
    ("seconds", "text"),
    [(0, "0 s"), (0.42, "0.4 s"), (3, "3 s"), (99, "99 s"), (100, "2 min"), (10_800, "3 h"), (172_800, "2 days")],
)
def test_a_duration_takes_the_unit_that_suits_it(seconds, text):
    assert duration(seconds) == text


def test_the_ellipsis_counts_towards_the_length():
    assert [shortened("Compare plans", longest) for longest in (13, 12, 9)] == [
        "Compare plans",
        "Compare pla…",
        "Compare…",
    ]


def test_titles_are_quoted_and_addresses_are_not():
    assert list(map(quoted, ["Pricing", "/pricing", "app.example.com/x"])) == [
        "“Pricing”",
        "/pricing",
        "app.example.com/x",
    ]
