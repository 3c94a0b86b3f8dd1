"""What a person names, selects or opens keeps its meaning."""

import re

import pandas as pd
from playwright.sync_api import expect

from tests.browser.steps import choose, lasso, legend, settle, text_of, title
from tests.browser.undoing import undo


def write(page, **fields):
    page.get_by_role("button", name="Rename").click()
    for label, text in fields.items():
        page.get_by_label(label, exact=True).fill(text)
    page.get_by_role("button", name="Save", exact=True).click()


def colour(page):
    return page.locator("#page > .stack").evaluate("page => page.style.getPropertyValue('--colour')")


def test_a_cluster_keeps_its_name_note_colour_and_link_through_two_tabs_and_other_ks(visit):
    page = visit("/")
    settle(page)
    card = page.locator(".card").last  # the smallest, which is the first to be merged
    name = text_of(card.get_by_role("heading"))
    card.click()
    expect(title(page)).to_have_text(name)
    stale, shade = page.context.new_page(), colour(page)
    stale.goto(page.url)
    expect(title(stale)).to_have_text(name)
    write(page, Note="Not customers")
    expect(page.locator(".heading .note")).to_have_text("Not customers")
    write(stale, Name="Applicants")
    expect(title(stale)).to_have_text("Applicants")
    expect(stale.locator(".heading .note")).to_have_text("Not customers")

    choose(page, "Clusters (k)", "12")
    expect(title(page)).to_have_text("Applicants")
    assert colour(page) == shade
    choose(page, "Clusters (k)", re.compile("^2$"))
    expect(page.locator("#page .banner")).to_contain_text("“Applicants” is no cluster of its own")
    page.get_by_role("link", name="Clusters", exact=True).click()
    expect(page.locator(".unplaced")).to_contain_text("Not customers")
    page.get_by_role("button", name="Forget").click()
    expect(page.locator(".unplaced")).to_have_count(0)
    undo(page, "Forgot 1 name")
    expect(page.locator(".unplaced")).to_contain_text("Applicants")


def test_a_selection_is_the_same_people_on_another_map_and_can_be_pinned_compared_and_exported(visit):
    page = visit("/")
    expect(legend(page).first).to_be_visible()
    lasso(page, "map", 0.02, 0.4)
    outline = page.locator("#map .shapelayer path")
    expect(outline).to_have_count(1)
    size = text_of(page.locator(".selection .caption").first)
    with page.expect_download() as download:
        page.locator(".selection").get_by_role("link", name="Visitors").click()
    exported = pd.read_csv(download.value.path())
    assert size.startswith(f"{len(exported)} visitors")
    assert {"visitor", "cluster_name", "device"} <= set(exported)

    choose(page, "Map", "PCA")
    expect(outline).to_have_count(0)
    expect(page.locator(".selection .caption").first).to_have_text(size)
    page.get_by_role("button", name="Pin, and select another").click()
    expect(page.locator(".pinned")).to_contain_text(f"{len(exported)} visitors")
    expect(legend(page).last).to_have_text("Pinned")
    lasso(page, "map", 0.02, 0.6)
    page.get_by_role("link", name="Compare with pinned").click()
    expect(page.get_by_role("heading", name="Selection on the map")).to_have_count(2)
    page.go_back()
    page.get_by_role("button", name="Unpin").click()
    expect(page.locator(".pinned")).to_have_count(0)


def test_each_side_of_a_comparison_stays_when_the_other_changes(visit):
    page = visit("/compare")
    sides = page.locator(".side-head h2")
    expect(sides).to_have_count(2)
    second = text_of(sides.last)
    page.get_by_role("combobox", name="Compare").click()
    third = text_of(option := page.get_by_role("option").nth(2))
    option.click()
    expect(sides).to_have_text([third, second])
    choose(page, "Compare", second)
    expect(sides).to_have_text([second, second])
    page.get_by_role("link", name="device: mobile").first.click()
    expect(title(page)).to_have_text("device: mobile")


def test_a_clusters_page_names_it_in_the_address_and_can_exclude_it_and_take_that_back(visit):
    page = visit("/cluster?k=3&projection=pca")
    expect(page.locator(".sankey-link").first).to_be_attached()
    name = text_of(title(page))
    expect(page).to_have_url(re.compile(r"&data=\w{16}&group=c\w{6}$"))
    page.get_by_role("button", name="Exclude", exact=True).click()
    page.get_by_role("button", name=re.compile(r"Exclude \d+ visitors")).click()
    undo(page, "from the clusters")
    expect(page.locator(".card").first).to_contain_text(name)
