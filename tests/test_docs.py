"""The manual's commands and examples are run as they are written, on a small simulated log."""

import ast
import os
import re
import runpy
import shlex
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
import urllib3

from clickscape.cli import main
from clickscape.cli.arguments import build_parser, parse
from clickscape.pipeline.interests.live.credentials import Kind
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.sample_data import simulate
from tests.browser.servers import UNTIL_DONE, serving

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
TEXTS = {page: page.read_text(encoding="utf-8") for page in PAGES}
VISITORS = 120
PASSWORD = "a team’s password"
ADDRESSES = re.compile(r"http://127\.0\.0\.1:8050|https://example\.com/clickscape")  # of the server, in the manual

# A command or an example that holds one of these is only parsed.
NOT_RUN = {
    "pip install": "downloads packages",
    "ontology download": "downloads the directory",
    "--encoder": "downloads a model",
    "localhost:9200": "needs a search index",
    ".ci/opensearch": "starts one",
    "mktemp -d": "makes its folder",
    "tcp://": "needs a Dask cluster",
    "dask scheduler": "starts one",
    "/shared/clickscape": "needs the cluster’s folder",
    "--host 0.0.0.0": "listens beyond loopback",
    "read -rs": "asks for a password",
    "ga4_buyers": "needs the real shop’s log",
    "python -m benchmarks": "needs the reference scripts",
}


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def commands(text):
    """A line that is indented continues the one before it."""
    lines = (line for block in blocks(text, "sh") for line in re.split(r"\n(?! )", block.strip()))
    return [re.sub(r" +# .*", "", line).replace(".venv/bin/", "") for line in lines]


def is_run(code):
    return not any(mark in code for mark in NOT_RUN)


def is_serve(line):
    return line.startswith("clickscape") and parse(shlex.split(line)[1:]).command == "serve"


def marked(case):
    """The paper's tables are slow, the README has the same commands as two pages, and `.ci/wheel` serves the demo."""
    return pytest.param(
        case, marks=[pytest.mark.thorough] * (case in ("paper.md", "presenting.md", "getting-started.md", "clickscape"))
    )


COMMANDS = {page.name: commands(text) for page, text in TEXTS.items()}
EXAMPLES = {page.name: blocks(text, "python") for page, text in TEXTS.items()}
LINES = [line for lines in COMMANDS.values() for line in lines]
SCRIPTS = {page: [line for line in lines if is_run(line) and not is_serve(line)] for page, lines in COMMANDS.items()}
SERVED = sorted({line for line in LINES if is_run(line) and is_serve(line)})


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The current folder, with the files that the manual names, and a workspace."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("manual"))
        patch.setenv("CLICKSCAPE_WORKSPACE", str(Path("workspace").absolute()))
        patch.setenv("CLICKSCAPE_PASSWORD", PASSWORD)
        events = simulate(visitors=VISITORS).events
        events["vid"] = [f"v{number}" for number in events["vid"].factorize()[0]]
        events.to_csv("events.csv", index=False)
        events.rename(columns={"vid": "account_no"}).to_csv("export.csv", index=False)
        Path("known.csv").write_text("visitor,label\n" + "".join(f"v{n},{'ab'[n % 2]}\n" for n in range(20)))
        pages = pd.DataFrame({"url": ["https://stars.example/"], "title": ["Astronomy: telescopes and galaxies"]})
        pages.to_json("pages.jsonl", orient="records", lines=True)
        pages.assign(category="Top/Science/Astronomy").to_csv("directory.tsv", sep="\t", index=False)
        with closing(sqlite3.connect("History")) as chrome:
            pages.to_sql("urls", chrome, index_label="id")
            visit = {"url": 0, "visit_time": 13_390_000_000_000_000, "transition": 0x30000001}  # in April 2025
            pd.DataFrame([visit]).to_sql("visits", chrome, index_label="id")
        yield Path.cwd()


@pytest.fixture(scope="module")
def server(folder):
    """Its address, and the variables that the manual takes as given."""
    with serving(folder / "workspace", "events.csv", "--prefix", "/clickscape") as address:
        signed_in = urllib3.make_headers(basic_auth=f"team:{PASSWORD}", basic_auth_encoding="utf-8")
        urllib3.request("GET", f"{address}/download/clusters.csv", headers=signed_in, retries=UNTIL_DONE)
        workspace = Workspace()
        live, profile = workspace.live, workspace.live.people.add("Someone").id
        kinds = {"PAIRING_CODE": Kind.PAIRING_CODE, "TOKEN": Kind.EXTENSION, "APP_CODE": Kind.APP_CODE}
        secrets = {name: live.credentials.issue(kind, profile).secret for name, kind in kinds.items()}
        app = live.consent.request(live.credentials.issue(Kind.APP_CODE, profile).secret, "Reader")
        live.consent.approve(profile, app.credential.id, depth=2)
        (dataset,) = (dataset.id for dataset in workspace.datasets.all() if dataset.name == "events.csv")
        yield address, secrets | {"APP_TOKEN": app.secret, "PROFILE": profile, "DATASET": dataset, "VISITOR": "v1"}


@pytest.mark.parametrize("page", [marked(page) for page, lines in SCRIPTS.items() if lines])
def test_the_commands_of_a_page_succeed_in_order(page, server, monkeypatch, capsys):
    address, variables = server

    def run(line):
        match shlex.split(line):
            case _ if found := re.fullmatch(r"(\w+)=(?:\$\((.*)\)|(\S+))", line):
                variables[found[1]] = found[3] or run(found[2]).strip()
            case ["clickscape", *arguments]:
                assert main(arguments) == 0, line
            case ["python", "-m", "clickscape.sample_data" as module, *arguments]:
                monkeypatch.setattr(sys, "argv", [module, *arguments, "--visitors", str(VISITORS)])
                runpy.run_module(module, run_name="__main__")
            case ["curl", *arguments] if any(each.startswith(("$API/", address)) for each in arguments):
                subprocess.run(
                    ["bash", "-uc", f"{line} --fail --no-progress-meter --noproxy '*'"],
                    env=os.environ | variables,
                    input=f"{PASSWORD}\n".encode(),
                    start_new_session=True,  # without a terminal, curl reads a password from its input
                    check=True,
                )
            case _:
                pytest.fail(f"Teach this test to run it, or list it in NOT_RUN: {line}")
        return capsys.readouterr().out

    for line in SCRIPTS[page]:
        run(ADDRESSES.sub(address, line))


@pytest.mark.parametrize("line", list(map(marked, SERVED)))
def test_a_command_that_serves_answers(line, folder):
    options = [word for word in shlex.split(line)[1:] if word != "--no-browser"]  # `serving` stands in for the browser
    with serving(folder / "workspace", *options) as address:
        assert urllib3.request("GET", f"{address}/health", timeout=60).status == 200


@pytest.mark.parametrize("page", [page for page, examples in EXAMPLES.items() if any(map(is_run, examples))])
def test_the_python_examples_of_a_page_run(page, folder):
    names = {}
    for example in filter(is_run, EXAMPLES[page]):
        exec(example, names)


def test_what_is_not_run_is_well_formed_and_the_list_has_nothing_spare():
    examples = [example for found in EXAMPLES.values() for example in found]
    for example in examples:
        ast.parse(example)
    for line in LINES:
        subprocess.run(["bash", "-nc", line], check=True)
        if line.startswith("clickscape"):
            parse(shlex.split(line)[1:])
    assert [mark for mark in NOT_RUN if not any(mark in code for code in LINES + examples)] == []


def test_every_block_names_its_language_so_that_none_escapes():
    languages = {name for text in TEXTS.values() for name in re.findall(r"^ *```(.*)", text, re.MULTILINE)[::2]}
    assert languages <= {"sh", "python", "csv", "json", "nginx", "text"}


@pytest.mark.parametrize("command", build_parser()[1])
def test_every_command_and_option_is_documented(command):
    options = set(re.findall(r"--[a-z][a-z-]+", build_parser()[1][command].format_usage()))
    manual = "".join(TEXTS.values())
    assert [name for name in {f"clickscape {command}", *options} if not re.search(rf"{name}(?![\w-])", manual)] == []


def test_every_link_leads_to_a_file_and_its_heading_and_the_readme_lists_every_page():
    links = [(page, link) for page, text in TEXTS.items() for link in re.findall(r"]\((?!http)([^)]+)\)", text)]
    assert [(page.name, link) for page, link in links if not leads_somewhere(page, link)] == []
    assert set(PAGES[1:]) <= {ROOT / link for page, link in links if page == PAGES[0]}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = (page.parent / path).resolve() if path else page
    headings = re.findall(r"^#+ (.*)", TEXTS.get(target, ""), re.MULTILINE)
    return target.exists() and anchor in ("", *(re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings))


def test_every_path_of_the_code_that_is_named_exists():
    named = r"`((?:assets|benchmarks|dashboard|pipeline|sample_data|tests|\.ci)/[\w./-]*)`"
    assert [path for text in TEXTS.values() for path in re.findall(named, text) if not (ROOT / path).exists()] == []
