import re

import numpy as np
from playwright.sync_api import expect

from clickscape.sample_data import simulate
from tests.browser.steps import click_point, legend, title


def test_a_card_leads_to_its_page_and_on_to_a_typical_visitor(page, address):
    page.goto(address)
    card = page.locator(".card", has_text="Blog readers")
    expect(card.locator(".pattern").first).to_have_attribute("data-figure", re.compile(r"\d+% here, <?\d+% elsewhere"))
    card.click()
    expect(title(page)).to_have_text("Blog readers")
    expect(page.locator(".sankey-link").first).to_be_attached()
    page.locator(".panel", has_text="Most typical").get_by_role("link").first.click()
    expect(page.locator(".timeline .line").first).to_be_visible()
    expect(page.locator(".heading")).to_contain_text("Blog readers")


def test_a_goal_adds_its_rate_to_each_card(page, address):
    page.goto(f"{address}/?k=3")
    expect(page.locator(".card")).to_have_count(3)
    page.get_by_role("combobox", name="Goal").fill("signed up")
    page.get_by_role("option").first.click()
    expect(page.locator(".card [data-label=Goal]")).to_have_count(3)


def test_an_event_lights_up_those_who_did_it(page, address):
    page.goto(address)
    page.get_by_role("combobox", name="Light up").fill("signed up")
    page.get_by_role("option").first.click()
    expect(page.locator(".selection h2")).to_contain_text("signed up")
    expect(legend(page).first).to_have_text("Everyone else")


def test_a_split_grows_into_a_tree(page, address):
    page.goto(f"{address}/cluster?group=0&k=3")
    page.get_by_role("button", name="Split this cluster").click()
    page.get_by_role("button", name="Split", exact=True).first.click()
    expect(page.locator(".tree .tree .leaf").first).to_be_visible()
    expect(page.locator(".tree").first).to_be_in_viewport()


def test_a_dot_and_the_search_box_open_a_visitor(page, address):
    page.goto(address)
    click_point(page, "map", 0, 0)
    expect(page.locator(".timeline")).to_be_visible()
    visitor = title(page).inner_text()
    page.get_by_role("link", name="Clusters").click()
    page.get_by_role("combobox", name="Find a visitor").fill(visitor[2:8].lower())
    page.get_by_role("option", name=visitor).click()
    expect(title(page)).to_have_text(visitor)


def test_shuffled_events_have_no_clear_groups(page, serve, tmp_path):
    events = simulate(500).events
    events["vid"] = np.random.default_rng(0).permutation(events["vid"])
    events.drop(columns="sid").to_parquet(tmp_path / "shuffled.parquet")
    with serve(tmp_path / "workspace", tmp_path / "shuffled.parquet") as address:
        page.goto(address)
        expect(title(page)).to_have_text("No clear groups")
        page.close()
