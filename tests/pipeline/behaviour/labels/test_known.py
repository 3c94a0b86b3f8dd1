import pandas as pd
import pytest

from clickscape.pipeline import InputError
from clickscape.pipeline.behaviour.inputs import Labels
from clickscape.pipeline.behaviour.labels.known import labels_of_attribute, read_labels
from clickscape.pipeline.ingest.read import read_events

IDS = ["007", "1.50", "=1+1", "12"]
EXPECTED = Labels(("007", "1.50", "=1+1"), ("bot", "customer", "café"))
ROWS = "007,bot\n1.50,customer\n'=1+1,café\n"


@pytest.fixture(scope="module")
def log():
    events = pd.DataFrame({"visitor": IDS * 2, "time": 1.7e9, "url": "/", "plan": ["free", "paid", "", "free"] * 2})
    return read_events(events)


@pytest.fixture
def read(log, tmp_path):
    def read_text(text, encoding="utf-8", tell=print):
        (tmp_path / "labels.csv").write_text(text, encoding=encoding)
        return read_labels(tmp_path / "labels.csv", log, tell)

    return read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("header", ["visitor,label\n", "Visitor ID,LABEL\n", "id,segment\n", ""])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_file_is_read_however_it_was_saved(read, encoding, header, delimiter):
    assert read((header + ROWS).replace(",", delimiter), encoding) == EXPECTED


def test_columns_are_found_by_name_and_blanks_are_unknown(read):
    assert read("note,label,visitor\nx, Bot ,007\nx,bot,12\nx,,1.50\nx,not sure,=1+1\n") == Labels(
        ("007", "12"), ("Bot", "Bot")
    )


@pytest.mark.parametrize(("yes", "no"), [("True", "False"), ("TRUE", "FALSE"), ("WAHR", "FALSCH"), ("1", "0")])
def test_an_exports_predictions_stay_unknown_however_sure(read, yes, no):
    told = []
    rows = f"007;{yes};bot;1;1\n12;{no};bot;1;1\n'=1+1;;bot;0,9;0,9\n1.50;;typed in;;\n"
    found = read("visitor;known;label;confidence;p_bot\n" + rows, tell=told.append)
    assert found == Labels(("007", "1.50"), ("bot", "typed in"))
    assert "2 predicted labels" in told[0]


def test_a_confidence_of_the_users_own_makes_no_prediction(read):
    assert read("visitor,label,confidence\n007,bot,0.5\n") == Labels(("007",), ("bot",))


def test_numbers_and_gaps_in_a_series_become_text(log):
    assert read_labels(pd.Series({12: 1.0, 13: None}), log) == Labels(("12",), ("1",))


def test_unknown_ids_and_a_single_class_are_told(read):
    told = []
    assert read("007,bot\nnobody,human\n", tell=told.append) == Labels(("007",), ("bot",))
    assert "1 unknown id" in told[0] and "“nobody”" in told[0]
    assert "positives only" in told[1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("007,bot\n007,human\n", "conflicting.*“007” has “bot”, “human”"),
        ("7,bot\n", "every id is unknown.*“7”.*look like “007”"),
        ("visitor,label\n", "no visitor has a label"),
        ("visitor,a,b\n007,x,y\n", "needs the columns visitor and label"),
        ("visitor,label\n007,bot\n12,a,b\n", "line 3"),
        ("visitor,label,confidence,p_bot\n007,bot,1,1\n", "holds predictions"),
        ("visitor,known,label\n007,False,bot\n", "every label is a prediction"),
        ("007\n12\n", "visitor,label|table of labels"),
    ],
)
def test_a_mistake_is_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_an_attribute_labels_those_who_have_it(log):
    assert labels_of_attribute(log, "plan") == Labels(("007", "1.50", "12"), ("free", "paid", "free"))
