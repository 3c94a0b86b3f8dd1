import numpy as np
import pandas as pd
import pytest

from clickscape.pipeline.behaviour.sequences.sections import sections, wrappers


@pytest.mark.parametrize(
    ("pages", "expected"),
    [
        (["/shop/hats/red", "/shop/bags/big", "/about"], ["/shop/hats", "/shop/bags", "/about"]),
        (["/blog/one", "/blog/two", "/about"], ["/blog", "/blog", "/about"]),
        (["/docs/a/x", "/docs/b/x", "/app/a/x"], ["/docs", "/docs", "/app"]),
    ],
    ids=["a folder that wraps the site", "a folder of plain pages", "rival folders"],
)
def test_sections(pages, expected):
    pages = pd.Index(pages)
    assert sections(pages, wrappers(pages, np.ones(len(pages)))).tolist() == expected
