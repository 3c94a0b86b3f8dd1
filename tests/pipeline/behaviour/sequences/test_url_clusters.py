import pandas as pd
import pytest

from clickscape.pipeline.behaviour.sequences.url_clusters import UrlClusters


@pytest.mark.parametrize(
    ("urls", "same"),
    [
        (["/blog/one", "/help-desk?topic=a", "/blog/two", "/help_desk/b"], [0, 1, 0, 1]),
        (["a.com/x", "a.com/y", "b.com/z", "b.com/w"], [0, 0, 1, 1]),
        (["/item/:id", "/item/:id"], [0, 0]),
    ],
    ids=["by words", "by host", "one template"],
)
def test_two_url_clusters(urls, same):
    assert pd.factorize(UrlClusters.fit(pd.Series(urls), 2).of(pd.Series(urls)))[0].tolist() == same


def test_a_new_url_joins_the_cluster_that_shares_its_words():
    fitted = UrlClusters.fit(pd.Series(["/blog/one", "/blog/two", "/help/a", "/help/b"]), 2)
    new_help, old_help, new_blog, old_blog = fitted.of(pd.Series(["/help/c", "/help/a", "/blog/six", "/blog/one"]))
    assert new_help == old_help != new_blog == old_blog
