import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import choose, legend, settle, text_of


def export(file, days):
    """Its visitor column has no usual name, its dates could be read either way, and one row has no date."""
    rows = [
        f"{n:03};0{day}/02/2024 09:0{n % 4};{event};tier {n % 2}" for day in days for n in range(20) for event in "ab"
    ]
    file.write_text("\n".join(["Shopper;Time;Event;Plan", *rows, "007;soon;a;tier 1"]))
    return file


def upload(page, file):
    settle(page)
    with page.expect_file_chooser() as chooser:
        page.locator("#drop-log").click()
    chooser.value.set_files(file)
    choose(page, "Meaning of Shopper", "Visitor")
    page.wait_for_url("**=visitor*")
    settle(page)


def test_a_messy_file_reaches_the_map(visit, tmp_path):
    page = visit("/data")
    upload(page, export(tmp_path / "shop.csv", days=(1, 2)))
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("alert")).to_contain_text("Choose which comes first under Dates")
    choose(page, "Dates", "Day first")
    page.get_by_role("button", name="Import").click()
    expect(page.locator(".heading")).to_contain_text("80 events of 20 visitors, from 01 Feb 2024 to 02 Feb 2024")
    with page.expect_download() as download:
        page.get_by_role("link", name="Rows").click()
    assert "unreadable time" in download.value.path().read_text()

    page.get_by_role("link", name="See the clusters").click()
    choose(page, "Colour", "Plan")
    expect(legend(page)).to_have_count(2)


@pytest.mark.thorough
def test_a_filter_is_counted_first_and_no_mistake_is_a_dead_end(visit):
    page = visit("/data?include=(")
    filters = page.locator(".panel", has=page.locator("#filter-problem"))
    problem, count = filters.get_by_role("alert"), filters.get_by_role("status")
    expect(problem).to_contain_text("not a regular expression")
    filters.get_by_label("Only URLs that contain").fill("/PRICING")
    expect(count).to_contain_text("not a regular expression")
    filters.get_by_label("Only URLs that match").fill("")
    expect(count).to_contain_text(re.compile(r"Would keep [1-9]"))
    events = text_of(count).split()[2]
    filters.get_by_role("button", name="Apply").click()
    expect(page.locator("[data-label='Events kept']")).to_have_text(events)
    expect(problem).to_be_hidden()

    page.get_by_role("button", name="More").click()
    more = page.locator(".mantine-Popover-dropdown .url-filters")
    more.get_by_label("Leave out URLs that contain").fill("pricing")
    expect(more.get_by_role("status")).to_have_text("Would keep 0 events of 0 visitors.")
    page.keyboard.press("Enter")
    expect(problem).to_contain_text("No event is left")
    expect(filters.get_by_label("Leave out URLs that contain")).to_have_value("pricing")
    page.evaluate("dash_clientside.clickscape.change({since: '2030-01-02', until: '2030-01-01'})")
    expect(problem).to_contain_text("before it begins")
    expect(filters.get_by_label("From", exact=True)).to_be_editable()
