import csv
import io
import os
import sys
from pathlib import Path

import pandas as pd
import pytest

from clickscape.pipeline import InputError
from clickscape.pipeline.export import to_csv, write_output, write_outputs

posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX's limits, modes or devices")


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


@posix
def test_a_set_of_files_that_does_not_fit_leaves_the_last_good_set(tmp_path):
    import resource

    write_outputs({tmp_path / "a": "old", tmp_path / "b": "old"})
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, limits[1]))
    try:
        with pytest.raises(InputError, match="b cannot be written"):
            write_outputs({tmp_path / "a": "new", tmp_path / "b": "new" * 10**6})
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"a": "old", "b": "old"}


def test_a_folder_in_the_way_leaves_the_other_files(tmp_path):
    (tmp_path / "b").mkdir()
    with pytest.raises(InputError, match="b cannot be written"):
        write_outputs({tmp_path / "a": "new", tmp_path / "b": "new"})
    assert [file.name for file in tmp_path.iterdir()] == ["b"]


@posix
def test_a_link_stays_a_link_and_its_file_keeps_its_mode(tmp_path):
    (file := tmp_path / "file").touch(0o600)
    (link := tmp_path / "link").symlink_to(file)
    write_output(link, "new\r\n")
    assert (link.is_symlink(), file.read_bytes(), file.stat().st_mode & 0o777) == (True, b"new\r\n", 0o600)


@posix
def test_a_pipe_or_an_open_file_is_written_in_place(tmp_path):
    reading, writing = os.pipe()
    with os.fdopen(reading) as pipe, (tmp_path / "redirected").open("w+") as redirected:
        for descriptor in (writing, redirected.fileno()):
            write_output(Path(f"/dev/fd/{descriptor}"), "text")
        os.close(writing)
        assert (pipe.read(), redirected.read()) == ("text", "text")
