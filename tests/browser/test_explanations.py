import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import click_point, legend, text_of, title


def test_a_card_leads_to_its_page_and_on_to_a_typical_visitor(visit):
    page = visit("/")
    card = page.locator(".card").first
    name = text_of(card.get_by_role("heading"))
    expect(card.locator(".pattern").first).to_have_attribute("data-figure", re.compile(r"\d+% here, <?\d+% elsewhere"))
    card.click()
    expect(title(page)).to_have_text(name)
    expect(page.locator(".sankey-link").first).to_be_attached()
    page.locator(".panel", has_text="Most typical").get_by_role("link").first.click()
    expect(page.locator(".timeline .line").first).to_be_visible()
    expect(page.locator(".heading")).to_contain_text(name)


def test_an_event_lights_up_those_who_did_it(visit):
    page = visit("/")
    page.get_by_role("combobox", name="Light up").fill("signed up")
    page.get_by_role("option").first.click()
    expect(page.locator(".selection h2")).to_contain_text("signed up")
    expect(legend(page).first).to_have_text("Everyone else")


def test_a_split_grows_into_a_tree(visit):
    page = visit("/cluster?group=0&k=3")
    page.get_by_role("button", name="Split", exact=True).first.click()
    expect(page.locator(".tree .tree .leaf").first).to_be_visible()
    expect(page.locator(".tree").first).to_be_in_viewport()


@pytest.mark.thorough
def test_a_dot_and_the_search_box_open_a_visitor(visit):
    page = visit("/")
    click_point(page, "map", 0, 0)
    expect(page.locator(".timeline")).to_be_visible()
    visitor = text_of(title(page))
    page.get_by_role("link", name="Connections").click()
    expect(title(page)).not_to_have_text(visitor)
    page.get_by_role("combobox", name="Find a visitor").fill(visitor[2:8].lower())
    page.get_by_role("option", name=visitor).click()
    expect(title(page)).to_have_text(visitor)
