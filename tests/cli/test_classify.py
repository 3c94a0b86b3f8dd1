import gzip

import pandas as pd
import pytest

from clickscape.cli import main

LINES = b"""{"url": "=1+1", "title": "Algebra theorems"}
not json
[1]
{"url": "http://b.test/\\ud800", "title": null, "html": "<p>Chess openings"}
"""


@pytest.mark.parametrize(("pack", "method"), [(bytes, "recommended"), (gzip.compress, "knn")])
def test_every_line_gets_a_row_in_order(tmp_path, capsys, pack, method):
    (tmp_path / "pages").write_bytes(pack(LINES))
    assert main(["classify", str(tmp_path / "pages"), "--out", str(tmp_path / "out.csv"), "--method", method]) == 0
    found = pd.read_csv(tmp_path / "out.csv")
    assert list(found) == ["url", "category", "score"]
    assert found["url"][0] == "'=1+1"
    assert found["category"].str[:9].tolist() == ["Top/Scien", "unclassif", "unclassif", "Top/Games"]
    assert "Could not read 2 lines" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("pages", "out", "message"),
    [
        ("missing", "out.csv", "cannot be read"),
        ("table", "out.csv", "has no pages"),
        ("pages", "pages", "would overwrite"),
        ("pages", ".", "cannot be written"),
    ],
)
def test_a_mistake_gets_one_message(tmp_path, capsys, pages, out, message):
    (tmp_path / "pages").write_bytes(LINES)
    (tmp_path / "table").write_text("url,title\n")
    assert main(["classify", str(tmp_path / pages), "--out", str(tmp_path / out)]) == 2
    assert message in capsys.readouterr().err
