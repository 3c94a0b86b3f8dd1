import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from clickscape.pipeline.privacy.aliases import Aliases, aliases_of
from clickscape.pipeline.privacy.anonymity import FEWEST_VISITORS, GAP, generalised, shared_addresses
from clickscape.pipeline.privacy.columns import Table, Undeclared
from clickscape.pipeline.privacy.quotes import quoted_from_log
from clickscape.pipeline.privacy.redactor import Redactor

KEY = b"k" * 32
DECLARED = Table(ids="who", log_text="page", quoting="why", user_text="note", terms="type", numbers="p_*")


def texts(*values):
    return pd.Series(values, dtype="str")


ALIASES = Aliases.of(texts("ann-1984", "42"), KEY)
TABLE = pd.DataFrame(
    {
        "who": ["ann-1984", "stranger"],
        "page": ["Home", "Ann’s page"],
        "why": "Saw " + quoted_from_log(texts("Home", "Ann’s \ufdd1page")) + " twice",
        "note": ["Ask (ann-1984) about 42", ""],
        "type": "url",
        "p_bot": 0.5,
    }
)


def test_each_kind_of_column_is_redacted_in_its_own_way():
    alias = ALIASES.aliases[0]
    shown = Redactor(lambda: ALIASES, lambda personal: pd.Series({"Home": "Home"}))(DECLARED, TABLE)
    assert shown.to_numpy().tolist() == [
        [alias, "Home", "Saw Home twice", f"Ask ({alias}) about 42", "url", 0.5],
        ["(hidden)", "(hidden)", "Saw (hidden) twice", "", "url", 0.5],
    ]


def test_without_redaction_only_the_marks_go():
    assert Redactor()(DECLARED, TABLE).equals(TABLE.assign(why=["Saw Home twice", "Saw Ann’s page twice"]))


@pytest.mark.parametrize(
    "table", [TABLE.assign(email="x"), TABLE.assign(p_name="x"), TABLE.set_index("who")], ids=["new", "text", "index"]
)
def test_what_is_not_declared_is_an_error_even_without_redaction(table):
    with pytest.raises(Undeclared):
        Redactor()(DECLARED, table)


def test_aliases_are_unique_and_depend_on_the_key_but_not_on_the_order():
    ids = pd.Series(np.arange(20_000)).astype("str")
    aliases = aliases_of(ids, KEY)
    assert aliases.is_unique and aliases.str.fullmatch(r"[a-z]+-[a-z]+-\d{3,}").all()
    assert aliases_of(ids[::-1], KEY).sort_index().equals(aliases)
    assert not (aliases_of(ids, b"x" * 32) == aliases).any()


def fold(*pages):
    """Each page is viewed by a visitor of its own."""
    pages = texts(*pages)
    seen = sparse.eye_array(len(pages), format="csr")
    return generalised(pages, shared_addresses(pages, seen, lambda some: some.isin([]))).tolist()


def test_a_rare_address_gives_way_to_its_template_or_its_section():
    profiles = [f"x.com/u/{name}/profile" for name in "abcde"]
    pages = [*profiles, "x.com/u/a/diary", "x.com/faq?for=ann", *["x.com/faq?tab=2"] * 5, "ann.me/", ""]
    assert fold(*pages) == [
        *["x.com/u/…/profile"] * 5,
        "x.com/u/…/…",
        "x.com/faq",
        *["x.com/faq?tab=2"] * 5,
        "…/",
        "",
    ]


@given(st.lists(st.lists(st.sampled_from("abc"), min_size=1, max_size=9).map("/".join), min_size=1, max_size=40))
def test_every_part_that_is_left_of_an_address_is_shared_by_five(pages):
    folded = [page.split("/") for page in fold(*pages)]
    for parts in folded:
        for depth, part in enumerate(parts):
            alike = [page for page in pages if page.split("/")[depth : depth + 1] == [part]]
            assert part == GAP or len(alike) >= FEWEST_VISITORS
