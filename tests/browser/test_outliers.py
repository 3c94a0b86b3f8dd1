import pandas as pd
import pytest
from playwright.sync_api import expect

from clickscape.pipeline.analysis import Analysis
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.workspace.folder import Workspace
from tests.browser.steps import choose, click_point, legend, settle, text_of, title
from tests.browser.undoing import undo

MARKUP = "<img src=x onerror=alert(1)>"


def row(page, number):
    return page.locator(f".ag-center-cols-container .ag-row[row-index='{number}']")


def tick(page, number):
    settle(page)
    page.locator(f".ag-row[row-index='{number}'] input[type=checkbox]").check()


def test_a_row_opens_the_timeline_at_the_odd_stretch(visit):
    page = visit("/outliers")
    reason = text_of(row(page, 0).locator("[col-id=outlier_reason]"))
    row(page, 0).get_by_role("link").click()
    expect(page.locator("#page .banner")).to_contain_text(reason)
    expect(page.locator(".line.odd").first).to_be_in_viewport()
    page.get_by_role("link", name="Find more like this").click()
    expect(page.locator(".heading")).to_contain_text("most like")


def test_a_bar_of_the_distribution_filters_the_list(visit):
    page = visit("/outliers")
    click_point(page, "scores", 0, 39)
    expect(page.locator("#ranking-caption")).to_contain_text("1 visitor.")


@pytest.mark.thorough
def test_the_papers_score_can_be_chosen(visit):
    page = visit("/outliers")
    choose(page, "Score", "Distance")
    expect(row(page, 0)).to_contain_text("mean cosine")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def filter_visitors(page, text):
    page.locator(".ag-header-cell[col-id=visitor] .ag-header-cell-filter-button").click()
    page.locator(".ag-filter input[type=text]").first.fill(text)
    expect(row(page, 1)).to_have_count(0)
    page.keyboard.press("Escape")


def exported(page):
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Export").click()
    return pd.read_csv(download.value.path(), keep_default_na=False)


def test_actions_and_the_export_take_the_rows_that_are_seen_and_actions_are_undone(visit):
    page = visit("/outliers")
    marks, ticked = [row(page, at).locator("[col-id=mark]") for at in range(3)], page.locator("#ticked-count")
    tick(page, 0)
    row(page, 1).locator("[col-id=signal]").click()  # beside the box
    expect(ticked).to_have_text("2 ticked")
    button(page, "Label").click()
    expect(page.get_by_text("Type a label first.")).to_be_visible()
    button(page, "Suspicious").click()
    expect(page.get_by_text("Marked 2 visitors as suspicious")).to_be_visible()
    expect(marks[1]).to_have_text("suspicious")
    tick(page, 2)
    button(page, "Fine").click()
    for mark, text in zip(marks[::-1], ("fine", "suspicious", "suspicious"), strict=True):
        expect(mark).to_have_text(text)
    undo(page, "Marked 2 visitors")
    expect(marks[0]).to_have_text("")

    page.locator(".ag-header-cell[col-id=rank]").click(click_count=2, delay=50)
    expect(row(page, 0).locator("[col-id=rank]")).not_to_have_text("1")
    last = text_of(row(page, 0).get_by_role("link"))
    assert exported(page)["rank"].is_monotonic_decreasing
    tick(page, 0)
    tick(page, 1)
    filter_visitors(page, last)
    expect(ticked).to_have_text("1 ticked")
    page.get_by_role("combobox", name="Label as").fill("=bot")
    button(page, "Label").click()
    expect(page.get_by_text("Labelled 1 visitor. 1 label added.")).to_be_visible()
    expect(marks[0]).to_have_text("=bot")
    assert exported(page)[["visitor", "label"]].to_numpy().tolist() == [[last, "'=bot"]]
    tick(page, 0)
    button(page, "Clear marks").click()
    expect(marks[0]).to_have_text("")
    tick(page, 0)
    button(page, "Fine").click()
    expect(page.locator(".undo")).to_contain_text(["Labelled", "Cleared", "as fine"])
    expect(page.locator(".undo")).to_have_count(3)  # the oldest has made way


@pytest.mark.thorough
def test_marks_survive_recomputation_and_are_on_disk(visit, workspace):
    page = visit("/outliers?k=3&projection=pca")
    first, second = (text_of(row(page, at).get_by_role("link")) for at in range(2))
    tick(page, 0)
    button(page, "Suspicious").click()
    expect(row(page, 0)).to_contain_text("suspicious")
    tick(page, 0)
    page.get_by_role("button", name="Exclude from clustering").click()
    expect(row(page, 0)).to_contain_text("Set aside")
    row(page, 1).get_by_role("link").click()
    page.get_by_role("radiogroup").get_by_text("Fine", exact=True).click()  # the list has such a button too
    expect(page.get_by_text("Mark saved")).to_be_visible()
    reopened = Workspace(workspace)
    (dataset,) = reopened.datasets.all()
    analysis = Analysis.of_dataset(reopened, dataset.id, Settings(k=3, projection="pca"))
    marks = analysis.outliers.ranking().set_index("visitor").loc[[first, second], ["verdict", "excluded"]]
    assert marks.to_numpy().tolist() == [["suspicious", True], ["fine", False]]


def test_markup_and_formulas_stay_text(page, serve, tmp_path):
    rows = [(f"{MARKUP}{n}", step, name) for n in range(30) for step, name in enumerate([MARKUP, "a", "b"] * 2)]
    rows += [(f"={n}+1", step, name) for n in range(30) for step, name in enumerate(["=1+1", "c", "d"] * 2)]
    rows += [(f"{MARKUP}odd", step / 10, MARKUP) for step in range(90)]
    events = pd.DataFrame(rows, columns=["visitor", "time", "event"])
    events.assign(time=pd.to_datetime(1.7e9 + events["time"] * 7, unit="s")).to_csv(tmp_path / "log.csv", index=False)
    with serve(tmp_path / "workspace", tmp_path / "log.csv") as address:
        page.goto(f"{address}/?k=2&projection=pca")
        expect(legend(page).first).to_contain_text(MARKUP)
        click_point(page, "map", 0, 0)
        expect(title(page)).to_contain_text(MARKUP)
        page.get_by_role("link", name="Outliers").click()
        expect(row(page, 0).locator("[col-id=outlier_reason]")).to_contain_text(MARKUP)
        assert page.locator("img[src=x]").count() == 0
        exported = page.request.get(f"{address}/download/visitors.csv?k=2&projection=pca").text()
        assert "'=0+1" in exported
        assert not any(cell.startswith("=") for line in exported.splitlines() for cell in line.split(","))
        page.close()
