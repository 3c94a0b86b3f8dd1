import re

import pandas as pd
from playwright.sync_api import expect

from tests.browser.steps import choose, click_point, legend


def test_k_follows_the_control_the_curve_and_the_back_button(page, address):
    page.goto(address)
    choose(page, "Clusters (k)", re.compile("^4$"))
    expect(legend(page)).to_have_count(4)
    click_point(page, "elbow", 0, 4)
    expect(legend(page)).to_have_count(6)
    expect(page.get_by_role("combobox", name="Clusters (k)")).to_have_value("6")
    page.go_back()
    expect(legend(page)).to_have_count(4)


def test_a_reload_restores_the_view(page, address):
    page.goto(address)
    choose(page, "Model", "Frequency")
    choose(page, "Size", "80")
    choose(page, "Map", "PCA")
    expect(page.locator("#progress")).to_be_hidden()
    choose(page, "Colour", "device")
    expect(legend(page).first).to_have_text("desktop")
    page.reload()
    expect(legend(page).first).to_have_text("desktop")
    expect(page.get_by_role("combobox", name="Size")).to_have_value("80")


def test_slow_work_survives_a_reload_and_can_be_cancelled(page, address):
    page.goto(f"{address}/?model=NN&size=600&scheme=E")
    expect(page.locator("#progress")).to_be_visible()
    page.reload()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("heading", name="Cancelled")).to_be_visible()
    page.get_by_role("button", name="Run again").click()
    expect(legend(page).first).to_be_visible()


def test_impossible_settings_get_a_message(page, address):
    page.goto(f"{address}/?include=no-such-page")
    expect(page.get_by_role("alert")).to_contain_text("No event is left")
    expect(page.locator("#progress")).to_be_hidden()


def test_the_download_has_every_visitor(page, address):
    page.goto(f"{address}/?k=3")
    with page.expect_download() as download:
        page.get_by_role("link", name="Visitors", exact=True).click()
    visitors = pd.read_csv(download.value.path())
    assert (len(visitors), visitors["cluster"].max()) == (900, 2)


def test_the_map_is_svg_without_webgl(page, address):
    page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
    page.goto(address)
    expect(page.locator("#map .scatterlayer .point").first).to_be_visible()


def test_one_visitor_gets_a_map(page, serve, tmp_path):
    log = tmp_path / "one.csv"
    log.write_text("visitor,time,url\na,2024-01-01 10:00,/\n")
    with serve(tmp_path / "workspace", log) as address:
        page.goto(address)
        expect(legend(page)).to_have_count(1)
        page.close()
