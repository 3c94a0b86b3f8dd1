import pytest
from playwright.sync_api import expect

from tests.browser.steps import choose, legend


@pytest.mark.thorough
def test_results_appear_as_they_finish_and_outlive_a_cancel(visit):
    page = visit("/models")
    choose(page, "Labels", "loggedIn")
    expect(page.get_by_text("table 6.1")).to_be_visible()
    page.get_by_role("button", name="Compare models").click()
    expect(page.locator("tr", has_text="Scheme A")).to_contain_text("±")
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Compare models")).to_be_enabled()
    expect(page.locator("tr", has_text="Scheme A")).to_contain_text("±")
    expect(page.locator("tr", has_text="NN-600")).not_to_contain_text("±")


@pytest.mark.thorough
def test_one_click_adopts_a_model(visit):
    page = visit("/models")
    page.locator("tr", has_text="FB-1-5/300").get_by_role("link", name="Adopt").click()
    expect(legend(page).first).to_be_visible()
    expect(page.get_by_role("combobox", name="Model", exact=True)).to_have_value("Frequency (FB)")
    page.get_by_role("link", name="Models").click()
    expect(page.locator("tr", has_text="FB-1-5/300")).to_contain_text("In use")
