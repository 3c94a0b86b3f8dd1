import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.steps import lasso, settle, title
from tests.browser.undoing import undo

MARKUP = "<b>bot</b>"


def upload(page, text):
    settle(page)
    file = {"name": "known.csv", "mimeType": "text/csv", "buffer": text.encode()}
    with page.expect_file_chooser() as chooser:
        page.locator("#label-file").click()
    chooser.value.set_files(file)


def test_one_click_predicts_a_column_from_a_few_of_its_labels(visit):
    page = visit("/labels")
    page.get_by_role("button", name="Try “converted”").click()
    expect(page.locator("#confusion")).to_contain_text("not sure")
    expect(page.locator("#predictions .ag-row").first).to_contain_text(re.compile("^1.+(Above|Below)"))
    with page.expect_download() as download:
        page.get_by_role("link", name="Export").click()
    table = pd.read_csv(download.value.path())
    assert len(table) == 900
    assert 0.02 < table["known"].mean() < 0.08


@pytest.mark.thorough
def test_a_lasso_and_the_queue_add_labels_that_can_be_removed(visit):
    page = visit("/labels")
    lasso(page, "label-map", 0.02, 0.25)
    page.get_by_role("combobox", name="Label as").fill(MARKUP)
    page.locator("#lasso-actions .primary").click()
    expect(title(page)).to_contain_text(f"more like “{MARKUP}”")
    expect(page.locator("#label-map .legendtext").last).to_have_text(MARKUP)
    page.get_by_label("Cut after rank").fill("3")
    expect(title(page)).to_contain_text("3 more like")
    page.get_by_role("button", name="Label 3 visitors above the cut").click()
    expect(page.get_by_label("Cut after rank")).to_have_value("")
    undo(page, "3 labels added.")
    page.locator(".queued").first.get_by_role("button", name=f"not {MARKUP}").click()
    remove = page.get_by_role("button", name="Remove")
    expect(remove).to_have_count(2)
    remove.first.click()
    expect(remove).to_have_count(1)
    undo(page, "labels removed.")
    for left in (2, 1):
        expect(remove).to_have_count(left)
        remove.last.click()
    expect(title(page)).to_have_text("Know a few, find the rest")


def test_a_file_and_a_visitors_page_add_labels(visit, address, site_log):
    first, second = pd.read_parquet(site_log)["vid"].unique()[:2]
    page = visit(f"/visitor?id={first}")
    field = page.get_by_role("combobox", name="Label", exact=True)
    field.press_sequentially("odd")
    page.reload()
    expect(field).to_have_value("odd")
    field.fill("typo")
    field.press("Enter")
    undo(page, "1 label replaced.")
    expect(field).to_have_value("odd")
    page.get_by_role("link", name="Labels").click()
    expect(title(page)).to_contain_text("more like “odd”")
    page.go_back()
    field.clear()
    field.press_sequentially("keen")
    page.go_forward()
    expect(title(page)).to_contain_text("more like “keen”")
    expect(page.locator(".label-class .swatched")).to_have_text(["keen", "not keen"])

    upload(page, f"{second};idle\n{second};keen\n")
    expect(page.locator("#label-file-remarks")).to_contain_text("conflicting labels")
    upload(page, f"{second};idle\nnobody;idle\n")
    expect(page.locator("#label-file-remarks")).to_contain_text("“nobody”")
    expect(title(page)).to_contain_text("from 2 known")
    upload(page, page.request.get(f"{address}/download/labels.csv").text())
    expect(page.get_by_text("No label changed.")).to_be_visible()
    expect(page.locator("#label-file-remarks")).to_contain_text("898 predicted labels")
    undo(page, "1 label added.")
    expect(title(page)).to_contain_text("more like “keen”")
