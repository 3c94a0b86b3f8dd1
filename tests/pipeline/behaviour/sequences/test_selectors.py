import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clickscape.pipeline.behaviour.sequences.selectors import elements, last_parts

LAST_PARTS = {
    "": "",
    "HTML BODY DIV.box > BUTTON.blue": "BUTTON.blue",
    "h2+p~a": "a",
    'form input[name="a > b"]': 'input[name="a > b"]',
    'p > a[title="a] b"]': 'a[title="a] b"]',
    "ul > li:nth-child(2n + 1)": "li:nth-child(2n + 1)",
    "ul li:not(:nth-child(2) > a)": "li:not(:nth-child(2) > a)",
    r"div .a\ b": r".a\ b",
}
ELEMENTS = {
    "div > button#save > svg.icon > path": "button#save",
    "A.nav SPAN.label": "a.nav",
    "a > span#buy": "span#buy",
    "a.card > input.tick": "input.tick",
    "a.nav + span.hint": "span.hint",
    "article > span.tag": "span.tag",
    "DIV > BUTTON.wide.blue": "button.blue.wide",
    "button.blue#buy": "button#buy",
    "ul > li:nth-child(3)": "li",
    "li:not(:nth-child(2)).row": "li.row",
    "a[href='/p/123']": "a[href='/p/0']",
    "input[name=address2]": "input[name=address2]",
    "tr#row-1234": "tr#row",
    "tr#row-550e8400-e29b-41d4-a716-446655440000": "tr#row",
    "a.tab.active.is-open.tab--selected": "a.tab",
    # CSS modules
    "a.Button_root__a8Kd2": "a.Button_root",
    "a.Button_root__abcde": "a.Button_root",
    "a.Button_root__-x_Yz": "a.Button_root",
    "a.Button-module__primary___1a2B3": "a.Button-module__primary",
    "a.page-module__E0kJGG__main": "a.page-module__main",
    "a._primary_1a2b3_12": "a.primary",
    "a._3xKp9": "a",
    # CSS in JavaScript, and frameworks
    "a.sc-bdVaJa.iUjdke.buy": "a.buy",
    "a.Button__Wrapper-sc-1x2y3z-0.hGtRwq": "a.Button__Wrapper",
    "a.css-1x2y3z.e1abc2de0.buy": "a.buy",
    "a.MuiButton-root.Mui-focusVisible.css-1hw9j7s-MuiButton-root": "a.MuiButton-root",
    "a.makeStyles-root-7": "a.makeStyles-root",
    "a.buy[data-v-7ba5bd90]": "a.buy",
    "a.buy.ng-star-inserted[_ngcontent-abc-c12]": "a.buy",
    r"a#radix-\:r1a\:.buy": "a.buy",
    "a#ember123.buy": "a.buy",
    # Tailwind
    r"a.w-1\/2.px-4.hover\:bg-blue-700": r"a.hover\:bg-blue.px-4.w-1\/2",
}
WRITTEN_BY_PEOPLE = [
    "addToCart",
    "AddToMyCartBtn",
    "goToTop",
    "btnOK",
    "isPDFLink",
    "CHECKOUT",
    "card__title",
    "card__subTitle",
    "nav__item2",
    "step1",
    "facade",
]


def of(function, selector):
    return function(pd.Series([selector], dtype="str")).item()


@pytest.mark.parametrize(("selector", "part"), LAST_PARTS.items())
def test_last_part(selector, part):
    assert of(last_parts, selector) == part


@pytest.mark.parametrize(("selector", "element"), ELEMENTS.items())
def test_element(selector, element):
    assert of(elements, selector) == element


@pytest.mark.parametrize("name", WRITTEN_BY_PEOPLE)
def test_a_real_class_name_survives(name):
    assert of(elements, f"a.{name}") == f"a.{name}"


@pytest.mark.parametrize("selector", ["a[data-x={" + '"key":"value",' * 40, "a." + "A" * 80 + "_x"])
def test_a_selector_that_invites_backtracking_is_still_read(selector):
    assert of(elements, selector).startswith("a")


@given(st.text("aZ19 .#>+[]()\"'\\:_-", max_size=30))
def test_ancestors_do_not_change_the_element(text):
    assert of(elements, f"main > div.box a{text}") == of(elements, f"a{text}")
