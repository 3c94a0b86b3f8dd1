"""What holds on every page: it is accessible, it fits, it says what it is for, and it works by keyboard."""

import re

import pytest
from playwright.sync_api import expect

from clickscape.dashboard.app import PAGES
from tests.browser.audit import PHONE, REFITTED, TABLET, faults, misfits
from tests.browser.steps import choose, go, legend, settle, text_of, title

LAPTOP = {"width": 1024, "height": 900}
MOST_TABS = 60
ROOTED_LINKS = """() => [...document.querySelectorAll("a[href^='/'], img[src^='/']")].map((each) => each.outerHTML)"""


def tab_to(page, target):
    expect(target).to_be_visible()
    for _ in range(MOST_TABS):
        page.keyboard.press("Tab")
        if target.evaluate("(target) => target === document.activeElement"):
            return
    pytest.fail(f"Tab does not reach {target}")


def look(page, size, scheme):
    page.set_viewport_size(size)
    page.emulate_media(color_scheme=scheme)
    expect(page.locator("html")).to_have_attribute("data-mantine-color-scheme", scheme)
    page.evaluate(REFITTED)
    settle(page)


@pytest.mark.parametrize("sizes", [(LAPTOP, PHONE), pytest.param((TABLET, LAPTOP), marks=pytest.mark.thorough)])
def test_every_page_is_accessible_fits_and_says_what_it_is_for(visit, sizes):
    page = visit("/outliers")
    visitor, found = text_of(page.locator(".ag-cell a").first), {}
    for number, each in enumerate(PAGES):
        # Drawing a page at another size costs as much as loading it, so each begins as the one before it ended.
        looks = list(zip(sizes, ("light", "dark"), strict=True))[:: -1 if number % 2 else 1]
        go(page, f".{each.path}?id={visitor}")
        expect(page).to_have_title(f"{each.title} · Clickscape")
        expect(page.locator("#question")).to_have_text(re.compile(r"\w.*\?"))
        settle(page)
        for size, scheme in looks:
            look(page, size, scheme)
            found[each.path, size["width"], scheme] = faults(page) if size == LAPTOP else misfits(page, size)
        found[each.path, "links that would leave a prefix"] = page.evaluate(ROOTED_LINKS)
    assert {where: lines for where, lines in found.items() if lines} == {}


def test_the_fullest_toolbar_fits_and_explains_itself_and_is_gone_where_it_does_nothing(visit):
    page = visit("/data")
    expect(page.get_by_role("combobox", name="Dataset")).to_be_visible()
    expect(page.get_by_role("combobox", name="Model")).to_be_hidden()
    visit("/?model=FB&scheme=D&algorithm=agglomerative&include=nowhere")
    expect(page.get_by_role("alert")).to_contain_text("No event is left")
    expect(page.locator("#progress")).to_be_hidden()
    look(page, LAPTOP, "light")
    page.get_by_role("combobox", name="Clusters (k)").click()
    expect(page.get_by_role("listbox")).to_contain_text("How many kinds of visitor")
    settle(page)
    assert faults(page) == []
    page.get_by_role("button", name="More").click()
    notice = {"action": "show", "title": "Report", "message": "Saved.", "autoClose": False}
    page.evaluate("(notice) => dash_clientside.set_props('notices', {sendNotifications: [notice]})", notice)
    expect(page.get_by_text("Saved.")).to_be_visible()
    settle(page)
    assert faults(page) == []


@pytest.mark.thorough
def test_the_keyboard_does_what_the_mouse_does(page, address):
    press = page.keyboard.press
    page.goto(address)
    settle(page)
    press("Tab")
    expect(page.get_by_role("link", name="Skip to the page")).to_be_focused()
    press("Enter")
    expect(page.get_by_role("main")).to_be_focused()

    tab_to(page, page.get_by_role("application", name="Map of visitors"))
    press("ArrowRight")
    expect(page.locator("#spoken")).to_contain_text(legend(page).first.text_content())
    for key in "+++s":
        press(key)
    expect(page.get_by_role("link", name="Explain in full")).to_be_visible()
    settle(page)
    press("ArrowRight")
    press("Enter")
    expect(page).to_have_title("Visitor · Clickscape")
    expect(page.get_by_role("main")).to_be_focused()

    page.get_by_role("link", name="Outliers").press("Enter")
    expect(page.locator(".ag-cell a").first).to_be_visible()
    settle(page)
    tab_to(page, page.locator(".ag-header-cell").first)
    for key in ("ArrowDown", "Space"):
        press(key)
    expect(page.get_by_role("button", name="More like this")).to_be_enabled()
    for key in ("ArrowRight", "ArrowRight"):
        press(key)
    visitor = text_of(page.locator(".ag-cell:focus a"))
    press("Tab")
    expect(page.locator(".ag-cell:focus")).to_have_count(0)
    page.locator(".ag-cell", has_text=visitor).press("Enter")
    expect(title(page)).to_have_text(visitor)

    page.get_by_role("link", name="Data", exact=True).press("Enter")
    rename = page.get_by_role("button", name="Rename")
    tab_to(page, rename)
    press("Enter")
    expect(page.get_by_role("textbox", name="Name", exact=True)).to_be_focused()
    press("Escape")
    expect(rename).to_be_focused()
    tab_to(page, page.locator("#drop-log"))
    with page.expect_file_chooser():
        page.locator(":focus").press("Enter")


def test_a_control_keeps_the_focus_when_its_page_is_drawn_again(visit):
    page = visit("/compare")
    settle(page)
    name = text_of(page.locator(".swatched").last)
    picker = page.get_by_role("combobox", name="with", exact=True)
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown", "Enter"):
        picker.press(key)
    expect(page.locator(".swatched").last).not_to_have_text(name)
    expect(picker).to_be_focused()


@pytest.mark.thorough
def test_a_tab_says_when_the_server_has_gone_and_when_it_is_back(failing_page, address):
    page, context = failing_page, failing_page.context
    page.goto(address)
    settle(page)
    context.set_offline(True)
    choose(page, "Clusters (k)", re.compile("^3$"))
    expect(page.get_by_role("alert")).to_contain_text("stopped answering")
    context.set_offline(False)
    page.get_by_role("button", name="Reload").click()
    expect(title(page)).to_have_text("3 kinds of visitor")
