"""What holds on every page: it is accessible, it fits, it says what it is for, and it works by keyboard."""

import re

import pytest
from playwright.sync_api import expect

from clickscape.dashboard.app import PAGES
from tests.browser.audit import PHONE, TABLET, faults, misfits
from tests.browser.steps import choose, legend, title

DRAWN = """() => !document.querySelector("[data-dash-is-loading], .dash-graph--pending, .dimmed, .ghosts")
    && [...document.querySelectorAll(".chart")].every((chart) => chart.querySelector(".js-plotly-plot")?.data?.length)
    && !document.getAnimations().length"""
MOST_TABS = 60


def settle(page):
    expect(title(page)).to_be_visible()
    page.wait_for_function(DRAWN)


def tab_to(page, target):
    expect(target).to_be_visible()
    for _ in range(MOST_TABS):
        page.keyboard.press("Tab")
        if target.evaluate("(target) => target === document.activeElement"):
            return
    pytest.fail(f"Tab does not reach {target}")


def look(page, width, scheme):
    page.set_viewport_size({"width": width, "height": 900})
    page.emulate_media(color_scheme=scheme)
    expect(page.locator("html")).to_have_attribute("data-mantine-color-scheme", scheme)
    page.wait_for_function(
        """() => [...document.querySelectorAll(".js-plotly-plot")].every(
            (plot) => Math.abs(plot._fullLayout.width - plot.clientWidth) < 2)"""
    )
    settle(page)


def test_every_page_is_accessible_fits_and_says_what_it_is_for(page, address):
    visitor = page.goto(f"{address}/outliers") and page.locator(".ag-cell a").first.inner_text()
    found = {}
    for each in PAGES:
        page.evaluate("([path, id]) => dash_clientside.clickscape.go(path, `id=${id}`)", [each.path, visitor])
        expect(page).to_have_title(f"{each.title} · Clickscape")
        expect(page.locator("#question")).to_have_text(re.compile(r"\w.*\?"))
        settle(page)
        found[each.path, "narrow"] = misfits(page, PHONE) + misfits(page, TABLET)
        for width, scheme in ((1024, "light"), (1920, "dark")):
            look(page, width, scheme)
            found[each.path, scheme] = faults(page)
    assert {where: lines for where, lines in found.items() if lines} == {}


def test_the_fullest_toolbar_fits_and_explains_itself_and_is_gone_where_it_does_nothing(page, address):
    page.goto(f"{address}/data")
    expect(page.get_by_role("combobox", name="Dataset")).to_be_visible()
    expect(page.get_by_role("combobox", name="Model")).to_be_hidden()
    page.goto(f"{address}/?model=FB&scheme=D&algorithm=agglomerative&include=nowhere")
    expect(page.get_by_role("alert")).to_contain_text("No event is left")
    look(page, 1024, "light")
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
    tab_to(page, page.locator(".ag-header-cell").first)
    for key in ("ArrowDown", "Space"):
        press(key)
    expect(page.get_by_role("button", name="More like this")).to_be_enabled()
    for key in ("ArrowRight", "ArrowRight"):
        press(key)
    visitor = page.locator(".ag-cell:focus a").inner_text()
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


def test_a_control_keeps_the_focus_when_its_page_is_drawn_again(page, address):
    page.goto(f"{address}/compare")
    name = page.locator(".swatched").last.inner_text()
    picker = page.get_by_role("combobox", name="That group")
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown", "Enter"):
        picker.press(key)
    expect(page.locator(".swatched").last).not_to_have_text(name)
    expect(picker).to_be_focused()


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
