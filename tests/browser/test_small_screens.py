"""Phones and tablets, and the presenter's keys."""

import pytest
from playwright.sync_api import expect

from tests.browser.audit import PHONE, TABLET, misfits
from tests.browser.steps import pixel, settle, title


@pytest.fixture
def phone(page):
    page.set_viewport_size(PHONE)
    return page


@pytest.mark.thorough
def test_the_report_fits_a_phone_and_still_does_when_it_is_turned(phone, address):
    report = phone.request.get(f"{address}/download/report.html").body()
    phone.route("**/report.html", lambda route: route.fulfill(body=report, content_type="text/html"))
    phone.goto(f"{address}/report.html")
    expect(phone.locator(".plot:not(.js-plotly-plot)")).to_have_count(0)
    assert "device-width" in phone.locator("meta[name=viewport]").get_attribute("content")
    assert misfits(phone, PHONE) + misfits(phone, TABLET) == []


@pytest.mark.thorough
def test_the_frame_folds_away_and_a_finger_scrolls_past_the_map(phone, address):
    devtools = phone.context.new_cdp_session(phone)
    devtools.send("Emulation.setTouchEmulationEnabled", {"enabled": True})

    def touch(*points):
        for number, (x, y) in enumerate(points):
            kind = "touchMove" if number else "touchStart"
            devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    phone.goto(f"{address}/data")
    expect(title(phone)).to_be_visible()
    expect(clusters := phone.get_by_role("link", name="Clusters", exact=True)).to_be_hidden()
    phone.get_by_role("button", name="Menu").click()
    clusters.click()
    expect(clusters).to_be_hidden()
    expect(phone.get_by_role("combobox", name="Model")).to_be_hidden()
    phone.get_by_role("button", name="Settings").click()
    expect(phone.get_by_role("combobox", name="Model")).to_be_visible()
    phone.keyboard.press("Escape")
    expect(phone.get_by_role("combobox", name="Model")).to_be_hidden()

    settle(phone)
    phone.locator('#map [data-val="lasso"]').click()
    x, y = pixel(phone, "map", 0, 0)
    touch((x - 40, y), (x, y - 40), (x + 40, y), (x, y + 40))
    expect(phone.get_by_role("link", name="Explain in full")).to_be_visible()

    settle(phone)
    x, y = pixel(phone, "map", 0, 0)
    lassoed, top = phone.url, phone.evaluate("scrollY")
    touch(*((x, y - step) for step in range(0, 100, 20)))
    phone.wait_for_function(f"scrollY > {top}")
    assert phone.url == lassoed


@pytest.mark.thorough
def test_the_presenters_keys_outlast_a_click_but_leave_typing_alone(page, address):
    page.goto(f"{address}/interests?present=on")
    place = page.locator(".stepper [role=status]")
    settle(page)
    page.get_by_text("Treemap").click()
    page.keyboard.press("ArrowRight")
    expect(place).to_contain_text("Cluster 1 of")

    page.get_by_role("link", name="Outliers").click()
    page.get_by_role("combobox", name="Find a visitor").press_sequentially("i")
    expect(page.get_by_role("combobox", name="Find a visitor")).to_have_value("i")
    page.locator(".ag-cell[col-id=rank]").first.click()
    page.keyboard.press("ArrowRight")
    expect(place).to_contain_text("Cluster 1 of")
    settle(page)
    assert misfits(page, PHONE) == []
