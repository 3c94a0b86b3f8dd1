import csv
import io

import pandas as pd
import pytest

from clickscape.pipeline.export import to_csv


def cells(table):
    return list(csv.reader(io.StringIO(to_csv(pd.DataFrame(table)), newline="")))


@pytest.mark.parametrize("text", ["=1+1", "@SUM(A1)", "+SUM(A1)", "-2+3", " =1", "\t=1"])
def test_a_formula_becomes_text_in_a_cell_or_a_header(text):
    assert cells({text: [text]}) == [[f"'{text}"], [f"'{text}"]]


@pytest.mark.parametrize("text", ["-7", "-aB_3", "007", "a=b", 'say "hi",\nZoë'])
def test_harmless_text_is_unchanged(text):
    assert cells({"id": [text]})[1] == [text]


def test_a_carriage_return_cannot_start_a_row_with_a_formula():
    assert cells({"id": ["a\r=1"]}) == [["id"], ["a\r=1"]]


def test_numbers_are_rounded_and_missing_values_are_empty():
    assert cells({"x": [-0.1234567, None], "name": [None, "a"]})[1:] == [["-0.12346", ""], ["", "a"]]
