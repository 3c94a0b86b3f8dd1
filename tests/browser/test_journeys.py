"""What a designer, an analyst and a presenter come for, on the demo and by what is on the screen."""

import re
from html import escape

import pandas as pd
import pytest
from playwright.sync_api import expect

from clickscape.sample_data.simulator import DEMO_SCRAPERS, simulate
from tests.browser.steps import choose, legend, settle, text_of, title

EXPORT = re.compile(r"Export \d+ “scraper”")


@pytest.fixture(scope="module")
def address(chromium, serve, tmp_path_factory):
    with serve(tmp_path_factory.mktemp("journeys")) as found:
        yield found


@pytest.fixture(scope="module")
def truth():
    return simulate(scrapers=DEMO_SCRAPERS).truth.set_index("visitor")


def saved(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path()


def section(page, name):
    return page.locator("section").filter(has=page.get_by_role("heading", name=name, exact=True))


def test_a_designer_finds_the_three_biggest_kinds_and_where_each_drops_off(visit, truth):
    page = visit("/")
    expect(title(page)).to_have_text(f"{truth['persona'].nunique()} kinds of visitor")
    expect(legend(page)).to_have_count(truth["persona"].nunique())
    expect(page.locator("#map canvas").first).to_be_attached()
    expect(page.get_by_text("Simulated data")).to_be_visible()
    cards = page.get_by_role("link").filter(has_text="Drop off at")
    expect(cards.nth(2)).to_be_visible()
    settle(page)
    names = [text_of(cards.nth(number).get_by_role("heading")) for number in range(3)]
    stop = re.search("Drop off at “(.+)”", cards.first.inner_text())[1]
    expect(page.locator(".to-fix h3")).to_contain_text(["Page not found", "mobile", "One moment"])

    visitors = pd.read_csv(saved(page, page.get_by_role("link", name="Visitors", exact=True))).join(truth, on="visitor")
    assert names == visitors["cluster_name"].value_counts().index[:3].tolist()
    personas = {visitors.loc[visitors["cluster_name"] == name, "persona"].mode()[0] for name in names}
    assert personas == set(truth["persona"].value_counts().index[:3])

    cards.first.click()
    expect(title(page)).to_have_text(names[0])
    worst = section(page, "Where they drop off").get_by_text(stop, exact=True)
    there, elsewhere = map(int, re.findall(r"\d+", worst.get_attribute("data-figure")))
    assert there > elsewhere


@pytest.mark.thorough
def test_an_analyst_labels_scrapers_finds_the_rest_and_exports_them(page, address, truth):
    scrapers = set(truth.index[truth["oddity"] == "scraper"])
    page.goto(f"{address}/outliers")
    choose(page, "Who", "People and robots")
    settle(page)
    choose(page, "Kind of oddity", "Steady beat: scrapers")
    expect(page.get_by_role("gridcell", name="Pace", exact=True)).to_have_count(0)
    for number in range(5):
        page.get_by_role("row").filter(has_text="Kept a beat").nth(number).get_by_role("checkbox").check()
    page.get_by_placeholder("Such as bot").fill("scraper")
    page.get_by_role("button", name="Label", exact=True).click()
    expect(page.get_by_role("gridcell", name="scraper", exact=True)).to_have_count(5)

    page.get_by_role("link", name="Find the rest").click()
    expect(page.get_by_text("5 known labels")).to_be_visible()
    exported = pd.read_csv(saved(page, page.get_by_role("link", name=EXPORT)))
    found, rest = (set(ids) - set(exported["visitor"][exported["known"]]) for ids in (exported["visitor"], scrapers))
    assert set(exported["label"]) == {"scraper"}
    assert len(found & rest) >= max(5, 0.8 * len(found))


@pytest.mark.thorough
def test_a_presenter_without_webgl_shows_a_clusters_interests_and_sends_a_report(page, address, truth):
    page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
    page.goto(f"{address}/?present=on")
    expect(page.locator("#map .scatterlayer .point").first).to_be_visible()
    card = page.locator(".card").first
    name = text_of(card.get_by_role("heading"))
    card.click()
    expect(title(page)).to_have_text(name)
    page.keyboard.press("i")
    expect(title(page)).to_have_text(f"Interests: {name}")
    expect(section(page, "Categories")).to_contain_text(re.compile(r"Category\s*[A-Z]"))

    page.keyboard.press("Escape")
    page.get_by_role("link", name="Report").click()
    report = saved(page, page.get_by_role("link", name="Save the report")).read_text(encoding="utf-8")
    assert len(report.encode()) < 10_000_000
    assert all(words in report for words in (escape(name), "Their interests", "Drop off at", "Simulated data"))
    assert truth.index.intersection(re.findall(r"\w+", report)).empty
