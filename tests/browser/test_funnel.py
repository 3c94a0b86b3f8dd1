import re

from playwright.sync_api import expect

from tests.browser.steps import reopen, settle, text_of, title


def pick(page, label, text):
    page.get_by_role("combobox", name=label).fill(text)
    page.get_by_role("option", name=text).first.click()


def test_a_goal_and_its_steps_are_chosen_kept_and_undone(visit):
    page = visit("/?goal=url:gone")
    expect(page.get_by_text("This log has no such event")).to_be_visible()
    settle(page)
    pick(page, "Goal", "Viewed “Pricing")
    expect(page.locator(".card .outcome").first).to_contain_text("reached the goal")
    assert "goal=" not in page.url

    page.get_by_role("link", name="Funnel").click()
    steps = page.locator(".step")
    expect(steps.last).to_have_text("Viewed “Pricing”")
    settle(page)
    found = steps.count()
    pick(page, "Add a step", "Viewed “Home")
    expect(steps).to_have_count(found + 1)
    reopen(page)
    expect(steps.filter(has_text="Home")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Remove: Viewed “Home”").click()
    expect(steps).to_have_count(found)
    page.get_by_role("button", name="Undo").last.click()
    expect(steps).to_have_count(found + 1)

    settle(page)
    lost = re.search(r"([\d,]+) do not", text_of(page.locator(".loss", has_text="Shown")))[1]
    page.get_by_role("link", name="Explain the lost").click()
    expect(title(page)).to_contain_text("never")
    stopped = re.match(r"[\d,]+", text_of(page.locator(".heading p")))[0]
    assert 0 < int(stopped.replace(",", "")) <= int(lost.replace(",", ""))  # the rest reached the goal another way
