import json
import re

import pandas as pd
import pytest

from clickscape.sample_data import simulate, simulator, write_simulation

READERS = {
    ".parquet": pd.read_parquet,
    ".csv": pd.read_csv,
    ".jsonl": lambda path: pd.read_json(path, lines=True),
    ".jsonl.gz": lambda path: pd.read_json(path, lines=True),
}


@pytest.mark.parametrize("suffix", READERS)
def test_a_file_of_several_cohorts_holds_the_whole_simulation(suffix, tmp_path, monkeypatch):
    monkeypatch.setattr(simulator, "COHORT", 10)
    expected = simulate(25)
    truth = write_simulation(tmp_path / f"log{suffix}", 25)
    events = READERS[suffix](tmp_path / f"log{suffix}")
    times = pd.to_datetime(events["timeCreate"], format="ISO8601")
    assert events["vid"].tolist() == expected.events["vid"].tolist()
    assert (times == expected.events["timeCreate"]).all()
    assert times.is_monotonic_increasing
    assert truth == tmp_path / "log.truth.csv"
    pd.testing.assert_frame_equal(pd.read_csv(truth, keep_default_na=False), expected.truth)


def test_a_json_line_is_the_papers_raw_event(tmp_path):
    write_simulation(tmp_path / "log.jsonl", 10)
    events = map(json.loads, (tmp_path / "log.jsonl").read_text(encoding="utf-8").splitlines())
    click = next(event for event in events if event["value"] == "Accept all")
    assert click["type"] == "event"
    assert (click["eventType"], click["eventName"]) == ("click", None)
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", click["timeCreate"])
    assert click["selector"] == "HTML BODY DIV#cookie-banner BUTTON#accept-cookies"
    assert [element["tagName"] for element in click["elements"]] == ["BUTTON", "DIV", "BODY", "HTML"]
    assert "pageTitle" not in click
    assert [(prop["type"], prop["name"]) for prop in click["props"]] == [("internal", "pageTitle")]


def test_an_unknown_suffix_writes_nothing(tmp_path):
    with pytest.raises(ValueError, match=r"must end in one of: \.parquet"):
        write_simulation(tmp_path / "log.xlsx", 10)
    assert not list(tmp_path.iterdir())
