from playwright.sync_api import expect

from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.workspace.folder import Workspace
from tests.browser.steps import go, settle, title


def export(file, days):
    """Its visitors are in `account`, though `visitor` would be the guess."""
    rows = [f"{day}{name},{name},2024-03-1{day} 09:00,e{day}" for day in days for name in "abc"]
    file.write_text("\n".join(["visitor,account,time,event", *rows]))
    return file


def upload(page, file):
    """Opens the list of what can be done with the file."""
    settle(page)
    with page.expect_file_chooser() as chooser:
        page.locator("#drop-log").click()
    chooser.value.set_files(file)
    page.locator(".columns").get_by_role("combobox", name="Dataset").click()


def test_a_dataset_is_added_to_restored_read_again_edited_renamed_and_deleted_alone(page, serve, tmp_path):
    workspace, first = Workspace(tmp_path / "workspace"), export(tmp_path / "first.csv", (1, 2))
    other = workspace.add([export(tmp_path / "other.csv", (5,))], Choices())
    kept = workspace.add([first], Choices({"visitor": "account"})).id
    heading, events = page.locator(".heading"), page.locator("[data-label='Events kept']")
    with serve(workspace.folder, first, "--column", "visitor=account") as address:
        page.goto(f"{address}/data")
        upload(page, export(tmp_path / "later.csv", (2, 3)))
        page.get_by_role("option", name="Add to first.csv").click()
        expect(page.get_by_role("combobox", name="Meaning of account")).to_have_value("Visitor")
        page.get_by_role("button", name="Import").click()
        expect(heading).to_contain_text("9 events of 3 visitors")

        upload(page, export(tmp_path / "again.csv", (4, 5, 6, 7)))
        expect(page.get_by_role("option", name="first.csv: replaces its events and 1 later import")).to_be_visible()
        page.go_back()
        page.get_by_role("button", name="later.csv added 3 events").click()
        page.get_by_role("button", name="Remove 3 events").click()
        expect(heading).to_contain_text("6 events of 3 visitors")

        upload(page, tmp_path / "again.csv")
        page.get_by_role("option", name="Read again into first.csv").click()
        settle(page)
        page.get_by_role("button", name="Import").click()
        expect(heading).to_contain_text("12 events of 12 visitors")  # the columns are guessed anew

        settle(page)
        page.get_by_label("From", exact=True).fill("2024-03-17")
        page.get_by_label("From", exact=True).blur()
        expect(events).to_have_text("3")
        settle(page)
        box = page.locator("#event-edits .ag-row", has_text="e7").get_by_role("checkbox")
        box.click()
        expect(page.get_by_text("Did “e7”: 3 events ignored.")).to_be_visible()
        expect(page.locator("#filter-problem")).to_contain_text("No event is left")
        page.get_by_role("button", name="Undo").click()
        expect(events).to_have_text("3")
        expect(box).not_to_be_checked()
        page.get_by_role("button", name="Rename").click()
        page.get_by_label("Name", exact=True).fill("March")
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_role("combobox", name="Dataset")).to_have_value("March")

        go(page, "./data")  # with no dataset named, a second click could mean the next default
        settle(page)
        workspace.notes(kept).mark("label", ["4a", "4b"], "buyer")
        page.get_by_role("button", name="Delete").click()
        expect(page.get_by_role("dialog")).to_contain_text("March, with its 12 events, 12 visitors and 2 labels?")
        page.get_by_role("button", name="Delete for good").dblclick(delay=30)
        expect(title(page)).to_have_text("other.csv")
        page.close()
    assert workspace.datasets.all() == [other]
