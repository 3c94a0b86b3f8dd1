"""What a person names, selects or opens keeps its meaning."""

import re
from urllib.parse import urlsplit

import pandas as pd
from playwright.sync_api import expect

from tests.browser.steps import choose, lasso, legend, title
from tests.browser.undoing import undo
from tests.pipeline.runs import three_kinds


def write(page, **fields):
    page.get_by_role("button", name="Rename").click()
    for label, text in fields.items():
        page.get_by_label(label, exact=True).fill(text)
    page.get_by_role("button", name="Save", exact=True).click()


def colour(page):
    return page.locator("#page > .stack").evaluate("page => page.style.getPropertyValue('--colour')")


def test_a_cluster_keeps_its_name_note_colour_and_link_through_two_tabs_and_other_ks(page, address):
    page.goto(address)
    page.locator(".bar", has_text="Careers").click()
    expect(title(page)).to_contain_text("Careers")
    stale, shade = page.context.new_page(), colour(page)
    stale.goto(page.url)
    expect(title(stale)).to_contain_text("Careers")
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


def test_a_selection_is_the_same_people_on_another_map_and_can_be_pinned_compared_and_exported(page, address):
    page.goto(address)
    expect(legend(page).first).to_be_visible()
    lasso(page, "map", 0.02, 0.4)
    outline = page.locator("#map .shapelayer path")
    expect(outline).to_have_count(1)
    size = page.locator(".selection .caption").first.inner_text()
    with page.expect_download() as download:
        page.locator(".selection").get_by_role("link", name="Visitors").click()
    exported = pd.read_csv(download.value.path())
    assert size.startswith(f"{len(exported)} visitors")
    assert {"visitor", "cluster_name", "device"} <= set(exported)

    choose(page, "Map", "PCA")
    expect(outline).to_have_count(0)
    expect(page.locator(".selection .caption").first).to_have_text(size)
    page.get_by_role("button", name="Pin, and select another").click()
    expect(page.locator(".pin")).to_contain_text(f"{len(exported)} visitors")
    expect(legend(page).last).to_have_text("Pinned")
    lasso(page, "map", 0.02, 0.6)
    page.get_by_role("link", name="Compare with pinned").click()
    expect(page.get_by_role("heading", name="Selection on the map")).to_have_count(2)
    page.go_back()
    page.get_by_role("button", name="Unpin").click()
    expect(page.locator(".pin")).to_have_count(0)


def test_each_side_of_a_comparison_stays_when_the_other_changes(page, address):
    page.goto(f"{address}/compare")
    sides = page.locator(".side-head h2")
    expect(sides).to_have_count(2)
    second = sides.last.inner_text()
    choose(page, "This group", "Blog readers")
    expect(sides).to_have_text(["Blog readers", second])
    choose(page, "This group", second)
    expect(sides).to_have_text([second, second])
    page.get_by_role("link", name="device: mobile").first.click()
    expect(title(page)).to_have_text("device: mobile")


def test_an_open_tab_keeps_its_dataset_when_the_server_restarts_on_another(
    page, serve, site_log, copy_analysed, tmp_path
):
    workspace = copy_analysed()
    three_kinds().to_csv(tmp_path / "other.csv", index=False)
    with serve(workspace, site_log) as first:
        page.goto(f"{first}/cluster")
        expect(page.locator(".sankey-link").first).to_be_attached()
        name, query = title(page).inner_text(), urlsplit(page.url).query
        page.goto("about:blank")
    assert re.fullmatch(r"data=\w{16}&group=c\w{6}", query)
    with serve(workspace, tmp_path / "other.csv") as second:
        page.goto(f"{second}/cluster?{query}")
        expect(title(page)).to_have_text(name)
        page.get_by_role("button", name="Exclude", exact=True).click()
        page.get_by_role("button", name=re.compile(r"Exclude \d+ visitors")).click()
        undo(page, "from the clusters")
        expect(page.locator(".card").first).to_contain_text(name)
        page.goto("about:blank")
