"""Finding a visitor by id."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import text_of, title


@pytest.mark.thorough
def test_a_visitor_is_found_again_and_by_a_pasted_id(visit):
    page = visit("/outliers")
    visitor, box = text_of(page.locator(".ag-cell a").first), page.get_by_role("combobox", name="Find a visitor")

    page.get_by_role("link", name="Connections").click()

    def opened():
        expect(title(page)).to_have_text(visitor)
        expect(box).to_have_value("")
        page.go_back()
        expect(page).to_have_title("Connections · Clickscape")
        expect(title(page)).not_to_have_text(visitor)

    for _ in range(2):
        box.fill(visitor[:-1])
        page.get_by_role("option", name=visitor).click()
        opened()
    for pasted in (f"  {visitor} ", visitor.swapcase()):
        box.fill(pasted)
        box.press("Enter")
        opened()

    box.fill(visitor[:-1])
    box.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("No visitor has exactly that id")
    expect(page.get_by_role("option")).to_have_text([visitor])
    for key in ("ArrowDown", "Enter"):
        box.press(key)
    opened()

    box.fill("nobody at all")
    box.press("Enter")
    expect(page.get_by_text("No visitor has that id.")).to_be_visible()
    box.clear()
