import pandas as pd
import pytest

from clickscape.pipeline.sequences.url_clusters import url_clusters


@pytest.mark.parametrize(
    ("urls", "same"),
    [
        (["/blog/one", "/help-desk?topic=a", "/blog/two", "/help_desk/b"], [0, 1, 0, 1]),
        (["//a.com/x", "//a.com/y", "//b.com/z", "//b.com/w"], [0, 0, 1, 1]),
        (["/item/1", "/item/2"], [0, 0]),
    ],
    ids=["by words", "by host", "one template"],
)
def test_two_url_clusters(urls, same):
    assert pd.factorize(url_clusters(pd.Series(urls), 2))[0].tolist() == same
