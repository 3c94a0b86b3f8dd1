import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.servers import held
from tests.browser.steps import choose, click_point, legend, reopen, settle


def test_k_follows_the_control_the_curve_and_the_back_button_and_the_download_follows_k(visit):
    page = visit("/")
    choose(page, "Clusters (k)", re.compile("^4$"))
    expect(legend(page)).to_have_count(4)
    click_point(page, "elbow", 0, 4)
    expect(legend(page)).to_have_count(6)
    expect(page.get_by_role("combobox", name="Clusters (k)")).to_have_value("6")
    page.go_back()
    expect(legend(page)).to_have_count(4)
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Visitors", exact=True).click()
    visitors = pd.read_csv(download.value.path())
    assert (len(visitors), visitors["cluster"].max()) == (900, 3)


@pytest.mark.thorough
def test_slow_work_and_the_view_survive_a_reload_and_the_work_can_be_cancelled(visit, workspace):
    with held(workspace):
        page = visit("/?k=3&projection=pca")
        choose(page, "Model", "Frequency")
        choose(page, "Size", "80")
        expect(page.locator("#progress")).to_be_visible()
        page.reload()
        expect(page.get_by_role("combobox", name="Size")).to_have_value("80")
        page.get_by_role("button", name="Cancel").click()
        expect(page.get_by_role("heading", name="Cancelled")).to_be_visible()
        expect(page.locator("#progress")).to_be_hidden()
    page.get_by_role("button", name="Run again").click()
    choose(page, "Colour", "device")
    expect(legend(page).first).to_have_text("desktop")
    reopen(page)
    expect(legend(page).first).to_have_text("desktop")
