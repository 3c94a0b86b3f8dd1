import json
import re
from html import unescape

import pandas as pd
import pytest
from dash import dcc, html

from clickscape.cli import main
from clickscape.dashboard.figures.theme import figure
from clickscape.dashboard.report import document
from clickscape.dashboard.report.markup import markup
from clickscape.dashboard.report.view import ReportView
from clickscape.pipeline.analysis import Analysis
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.workspace.folder import Workspace
from tests.telltale import SCRAPER, telltale_log, told

HOSTILE = "</script><img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    log = telltale_log()
    pd.concat([log, log.head(1).assign(time="never")]).to_csv(folder / "log.csv", index=False)
    return folder


@pytest.fixture(scope="module")
def analysis(folder):
    """The user has named a cluster, written a note, renamed an event and marked a visitor."""
    workspace = Workspace(folder / "workspace")
    dataset = workspace.add([folder / "log.csv"], Choices()).id
    workspace.notes(dataset).edit_events(["Clicked “More”"], name="Read on")
    analysis = Analysis.of_dataset(workspace, dataset, Settings(k=3, projection="pca"))
    analysis.annotations.name_cluster(0, HOSTILE, f"Ask {SCRAPER} why")
    analysis.annotations.mark("verdict", [SCRAPER], "suspicious")
    return analysis


@pytest.fixture(scope="module")
def write(folder, analysis):
    def written(*options):
        out = folder / "out" / "report.html"
        settings = ["--k", "3", "--projection", "pca", "--workspace", str(folder / "workspace")]
        assert main(["report", str(folder / "log.csv"), "--out", str(out), *settings, *options]) == 0
        return out.read_text(encoding="utf-8")

    return written


@pytest.fixture(scope="module")
def report(write):
    return write()


def body(report):
    return report[report.index("<main") : report.index("</main>")]


def test_a_report_gives_nothing_away_unless_asked(report, write):
    assert told(report) == set()
    assert told(write("--real-ids")) == {"id"}
    assert told(write("--sensitive")) == {"topic"}


def test_a_report_names_no_file_but_a_dataset_that_the_user_has_named(report, analysis, folder):
    assert "Skipped 1 row" in report and "log.csv" not in report and "<title>Who visits the site<" in report
    workspace = Workspace(folder / "workspace")
    workspace.rename(analysis.dataset_id, "Spring")
    assert ReportView(analysis, workspace.datasets[analysis.dataset_id]).title == "Who visits: Spring"


def test_a_report_has_every_part_under_the_users_own_words(report, analysis):
    alias, text = analysis.redacted().ids[analysis.visitor(SCRAPER).row], unescape(body(report))
    for part in (
        HOSTILE,
        f"Ask {alias} why",
        "Read on",
        "Visitors of hidden pages",
        "Marked suspicious",
        "Everyone’s interests",
    ):
        assert part in text
    assert analysis.ontology.name in text and "Simulated data" not in text
    figures = [json.loads(each) for each in re.findall(r'application/json">(.*?)</script>', body(report))]
    kinds = [each["data"][0]["type"] for each in figures]
    assert (kinds[0], kinds.count("sankey"), text.count("Where they drop off")) == (
        "scatter",
        3,
        3,
    ) and "sunburst" in kinds


def test_users_words_stay_text(report):
    assert "<img" not in body(report)
    drawn = markup([html.P(HOSTILE, title='"><b>'), dcc.Graph(figure=figure(meta=HOSTILE))])
    assert re.findall(r"<(/?\w+)", drawn) == ["p", "/p", "div", "script", "/script", "/div"]


def test_clusters_that_do_not_fit_are_left_out_and_counted(report, write, monkeypatch):
    monkeypatch.setattr(document, "MOST_BYTES", len(report.encode()) - 2000)
    shorter = write()
    assert len(shorter.encode()) < document.MOST_BYTES and "omits 1 cluster." in shorter


def test_a_report_never_overwrites_its_log(folder, capsys):
    assert main(["report", str(folder / "log.csv"), "--out", str(folder / "log.csv")]) == 2
    assert "overwrite" in capsys.readouterr().err


def test_the_command_lists_what_it_hides_and_prints_and_hides_more_when_asked(folder, write, capsys):
    (folder / "out" / "report.html").unlink(missing_ok=True)
    with pytest.raises(FileNotFoundError):
        write("--preview")
    hides, _, prints = capsys.readouterr().out.replace("\n  ", " ").partition("It prints")
    assert "Diabetes diet" in hides and "Football league results" in prints and told(prints) == set()
    assert "ootball" not in body(write("--hide", "football league results"))
    assert main(["report", str(folder / "log.csv"), "--out", str(folder / "x.html"), "--hide", "Golf"]) == 2
