from clickscape.pipeline.ingest.scanning import skips
from tests.pipeline.ingest.reading import T0, read

GOOD = f"vid,time,url\na,{T0},/\n"


def listed(*contents):
    return list(read(*contents).skipped_rows.itertuples(index=False, name=None))


def test_each_skipped_row_is_listed_without_its_content():
    assert listed(f"Report\n{GOOD}b,soon,/\n,{T0},/\nb,never,/\n", f"{GOOD}b,17\n") == [
        ("a.log", "line 5", "no visitor"),
        ("b.log", "line 3", "wrong number of fields"),
        ("a.log", "line 4", "unreadable time"),
        ("a.log", "line 6", "unreadable time"),
    ]
    assert listed(GOOD) == []


def test_a_line_that_is_not_known_is_not_made_up():
    places = [place for _, place, _ in listed(f"{GOOD}b,soon,/\n\nb,never,/\nb,17\nb,17\n")]
    assert places == ["line 6", "after line 6", "line 3", "row 3"]


def test_the_cap_shortens_the_list_but_not_the_counts(monkeypatch):
    monkeypatch.setattr(skips, "LISTED_ROWS", 2)
    reading = read(GOOD + "b,soon,/\n" * 3 + f",{T0},/\n")
    assert reading.skipped_rows["reason"].tolist() == ["no visitor", "unreadable time"]
    assert reading.skipped["rows"].tolist() == [3, 1]
