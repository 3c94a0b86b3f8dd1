import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from clickscape.cli import main
from clickscape.cli.arguments import chosen_options, parse
from tests.pipeline.logs import two_kinds

GOOD = two_kinds().to_csv(index=False)


@pytest.fixture
def analyze(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(content, *options):
        Path("events.csv").write_text(content)
        return main(["analyze", "events.csv", "--out", "out", "--projection", "pca", *options])

    return run


def test_visitors_are_written_with_their_clusters(analyze):
    assert analyze(GOOD, "--k", "2") == 0
    visitors = pd.read_csv("out/visitors.csv")
    assert " ".join(visitors) == "visitor events cluster cluster_name outlier_score outlier_reason x y automated fleet"
    assert visitors["cluster"].tolist() == [0] * 30 + [1] * 20
    assert pd.read_csv("out/clusters.csv")["visitors"].tolist() == [30, 20]


def test_the_summary_and_the_screen_count_bad_rows(analyze, capsys):
    analyze(GOOD + "v0000,never,/a\n", "--k", "3")
    expected = {"events_read": len(two_kinds()), "events_skipped": 1, "visitors": 50, "k": 3}
    assert json.loads(Path("out/summary.json").read_text()).items() >= expected.items()
    assert "Skipped 1" in capsys.readouterr().out


def test_a_saved_model_is_used_on_a_part_of_the_log(analyze, capsys):
    assert analyze(GOOD, "--save-model", "events.csv") == 2
    assert analyze(GOOD, "--k", "2", "--save-model", "kinds.model") == 0
    assert analyze(two_kinds().query("visitor >= 'v0045'").to_csv(index=False), "--use-model", "kinds.model") == 0
    assert pd.read_csv("out/clusters.csv")["visitors"].tolist() == [0, 5]
    assert json.loads(Path("out/summary.json").read_text())["saved_model"]["name"] == "kinds"
    assert "Wrote visitors.csv, clusters.csv, findings.csv and summary.json to out" in capsys.readouterr().out


def test_a_column_can_be_named(analyze):
    assert analyze(GOOD.replace("visitor", "konto", 1), "--column", "visitor=konto") == 0


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("", [], "empty"),
        ("visitor,time,url\n", [], "no rows"),
        (GOOD.replace("visitor", "konto", 1), [], "--column visitor="),
        (GOOD, ["absent.csv"], "absent.csv"),
        (GOOD, ["--model", "BERT"], "BERT"),
        (GOOD, ["--k", "99"], "k = 99"),
        (GOOD, ["--min-events", "500"], "500 events"),
        (GOOD, ["--out", "events.csv"], "cannot be written"),
        (GOOD, ["--workspace", "events.csv"], "cannot be used"),
    ],
    ids=["empty", "header alone", "missing column", "no file", "model", "k", "minimum", "out", "workspace"],
)
def test_a_mistake_exits_2_with_one_line(analyze, capsys, content, options, cause):
    assert analyze(content, *options) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


@pytest.mark.parametrize(
    ("line", "command", "files"),
    [
        ("", "serve", []),
        ("a.csv --port 1 b.csv", "serve", ["a.csv", "b.csv"]),
        ("--workspace w analyze a.csv --out o", "analyze", ["a.csv"]),
    ],
)
def test_the_command_and_its_files(line, command, files):
    options = parse(line.split())
    assert (options.command, list(map(str, options.files))) == (command, files)


def test_only_the_settings_given_are_passed_on():
    options = parse(["analyze", "a.csv", "--out", "o", "--no-pauses", "--min-events", "3"])
    assert chosen_options(options) == {"pauses": False, "min_events": 3}


def test_the_command_line_starts_without_heavy_libraries():
    code = "import sys, clickscape.cli; print(*{'pandas', 'dash', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_an_input_is_never_overwritten(tmp_path, capsys):
    log, text = tmp_path / "visitors.csv", "visitor,time,url\na,2024-01-01 10:00,/\n"
    log.write_text(text)
    assert main(["analyze", str(log), "--out", str(tmp_path)]) == 2
    assert ("would overwrite" in capsys.readouterr().err, log.read_text()) == (True, text)
