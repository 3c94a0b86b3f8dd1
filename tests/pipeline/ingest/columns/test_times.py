import pandas as pd
import pytest

from clickscape.pipeline.errors import AmbiguousDates
from clickscape.pipeline.ingest.read import read_events
from tests.pipeline.ingest.reading import T0, read_columns, rows

SPELLINGS = [
    "2024-03-14T09:30:00Z",
    "2024-03-14 10:30:00+01:00",
    "2024-03-14 10:30:00 +0100",
    "2024-03-14 09:30:00 UTC",
    "2024-03-14 10:30:00 Europe/Prague",
    "2024-03-14 09:30:00",
    "2024-03-14 09:30:00,000",
    "2024-03-14 02:30:00 PDT",
    "2024-03-14 09:30 PM +12:00",
    "2024/3/14 9:30",
    "14/03/2024 09:30",
    "14-03-24 09:30",
    "14.03.2024 09:30:00",
    "14. 3. 2024 9:30",
    "14/Mar/2024:04:30:00 -0500",
    "March 14th, 2024 at 9:30 a.m.",
    "Thu, 14 Mar 2024 09:30:00 GMT",
    "Thu Mar 14 09:30:00 2024",
    "Thu Mar 14 2024 10:30:00 GMT+0100 (Central European Standard Time)",
    "14 Mar 2024 11:30 GMT+2",
    "20240314093000",
    "20240314T093000Z",
    f"{T0}",
    f"{T0}.0",
    f"{T0}000",
    f"{T0}000000",
    f"{T0}000000999",
]


def test_the_usual_spellings_are_one_moment():
    found = dict(rows(read_columns(time=SPELLINGS, title=SPELLINGS), "title", "time"))
    assert found == dict.fromkeys(SPELLINGS, 0)


@pytest.mark.parametrize(
    "time",
    [
        [T0 + 0.25],
        [T0 * 10**9 + 250_000_000],
        [pd.Timestamp("2024-03-14 09:30:00.25")],
        [pd.Timestamp("2024-03-14 18:30:00.25", tz="Asia/Tokyo")],
        [45365 + (9.5 * 3600 + 0.25) / 86400],
    ],
)
def test_typed_times_keep_their_fraction(time):
    assert rows(read_columns(time=time), "time") == [0.25]


def test_a_date_column_completes_a_time_of_day():
    assert rows(read_columns(date=["2024-03-14", "2024-03-15"], time="09:30:00"), "time") == [0, 86_400]


def test_small_numbers_are_seconds():
    assert read_columns(time=[0, 5]).whole.time.tolist() == [0, 5_000_000]


def test_one_clear_date_settles_the_order_of_day_and_month():
    assert rows(read_columns(time=["3/14/2024 9:30 AM", "4/1/2024 12:30 AM"]), "time") == [0, 18 * 86_400 - 9 * 3600]


@pytest.mark.parametrize("dates", [["01/02/2024", "03/02/2024"], ["01/02/2024", "13/02/2024", "02/13/2024"]])
def test_day_and_month_are_never_guessed(dates):
    with pytest.raises(AmbiguousDates, match=r"told apart.*01/02/2024.*--dates day-first or --dates month-first"):
        read_columns(time=dates)


@pytest.mark.parametrize(
    ("dates", "day_first", "days"),
    [
        (["01/02/2024"], True, ["02-01"]),
        (["01/02/2024"], False, ["01-02"]),
        (["01/02/2024", "13/02/2024"], False, ["02-01", "02-13"]),
    ],
)
def test_the_user_settles_only_what_the_dates_leave_open(dates, day_first, days):
    log = read_events(pd.DataFrame({"vid": "a", "time": dates, "url": "/"}), day_first=day_first).whole
    assert pd.to_datetime(log.time, unit="us").strftime("%m-%d").tolist() == days


def test_placeholders_and_impossible_dates_are_unreadable():
    bad = ["0", "-1", "", "infinity", "nan", "1e400", "0001-01-01", "9999-12-31", "2024-02-30", "14.03.2024 25:00"]
    bad += ["2024-03-14 09:30 XYZ", "2024-03-14 09:30 No/Where"]
    assert read_columns(time=[f"{T0}", *bad]).skipped["rows"].tolist() == [len(bad)]
