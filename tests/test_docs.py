import re
from pathlib import Path

import pytest

from clickscape.dashboard.cli.arguments import build_parser

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TEXTS = {page: page.read_text(encoding="utf-8") for page in PAGES}


@pytest.mark.parametrize("command", build_parser()[1])
def test_every_command_and_option_is_documented(command):
    options = set(re.findall(r"--[a-z][a-z-]+", build_parser()[1][command].format_usage()))
    manual = "".join(TEXTS.values())
    assert [name for name in {f"clickscape {command}", *options} - {"clickscape serve"} if name not in manual] == []


def test_every_link_leads_to_a_file_and_the_readme_lists_every_page():
    links = {page: re.findall(r"]\((?!http)([^)#]+)", text) for page, text in TEXTS.items()}
    assert [link for page in PAGES for link in links[page] if not (page.parent / link).exists()] == []
    assert set(PAGES[1:]) <= {ROOT / link for link in links[PAGES[0]]}


def test_the_python_example_runs(capsys):
    exec(re.findall(r"```python\n(.*?)```", TEXTS[ROOT / "docs" / "reference.md"], re.DOTALL)[0], {})
    assert "stability" in capsys.readouterr().out
