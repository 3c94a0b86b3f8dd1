from playwright.sync_api import expect

from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.workspace.folder import Workspace
from tests.browser.steps import title


def export(file, days):
    """Its visitors are in `account`, though `visitor` would be the guess."""
    rows = [f"{day}{name},{name},2024-03-1{day} 09:00,opened" for day in days for name in "abc"]
    file.write_text("\n".join(["visitor,account,time,event", *rows]))
    return file


def test_a_dataset_is_added_to_restored_and_deleted_alone(page, serve, tmp_path):
    workspace, first = Workspace(tmp_path / "workspace"), export(tmp_path / "first.csv", (1, 2))
    other = workspace.add([export(tmp_path / "other.csv", (5,))], Choices())
    kept = workspace.add([first], Choices({"visitor": "account"})).id
    heading = page.locator(".heading")
    with serve(workspace.folder, first, "--column", "visitor=account") as address:
        page.goto(f"{address}/data")
        with page.expect_file_chooser() as chooser:
            page.locator("#drop-log").click()
        chooser.value.set_files(export(tmp_path / "later.csv", (2, 3)))
        page.locator(".columns").get_by_role("combobox", name="Dataset").click()
        page.get_by_role("option", name="Add to first.csv").click()
        expect(page.get_by_role("combobox", name="Meaning of account")).to_have_value("Visitor")
        page.get_by_role("button", name="Import").click()
        expect(heading).to_contain_text("9 events of 3 visitors")
        page.get_by_role("button", name="later.csv added 3 events").click()
        page.get_by_role("button", name="Remove 3 events").click()
        expect(heading).to_contain_text("6 events of 3 visitors")

        page.evaluate("dash_clientside.clickscape.change({data: ''})")
        workspace.notes(kept).mark("label", ["a", "b"], "buyer")
        page.get_by_role("button", name="Delete").click()
        expect(page.get_by_role("dialog")).to_contain_text("first.csv, with its 6 events, 3 visitors and 2 labels?")
        page.get_by_role("button", name="Delete for good").dblclick(delay=30)
        expect(title(page)).to_have_text("other.csv")
        page.close()
    assert workspace.datasets.all() == [other]
