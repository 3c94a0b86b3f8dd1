import json

import pytest
from playwright.sync_api import expect

from tests.browser.steps import choose, text_of
from tests.browser.undoing import undo

PASSWORD = "correct horse"
STARS, SOCCER = "Telescope, galaxy and astronomy", "Soccer league goals"


@pytest.fixture(scope="module")
def address(chromium, serve, site_log, copy_analysed):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLICKSCAPE_PASSWORD", PASSWORD)
        with serve(copy_analysed(), site_log) as found:
            patch.undo()
            yield found


@pytest.fixture
def api(page, address):
    def call(token, path, body=None):
        headers, method = {"Authorization": f"Bearer {token}"}, "GET" if body is None else "POST"
        data = None if body is None else json.dumps(body)
        headers["Content-Type"] = "application/json"
        return page.request.fetch(f"{address}/api/v1{path}", method=method, headers=headers, data=data)

    return call


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def make_profile(page, name):
    page.get_by_label("Profile name").fill(name)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name=name)).to_be_visible()


def paired(page, address, api):
    """Signs in, makes a profile and pairs with it. Returns the extension's token and the profile's path in the API."""
    page.request.post(f"{address}/sign-in", form={"password": PASSWORD})
    page.goto(f"{address}/connections")
    make_profile(page, "<b>Mine</b>")
    button(page, "Make a pairing code").click()
    pairing = api(text_of(page.locator("#pairing-code code")), "/pairings", {}).json()
    expect(page.locator("#browsers")).to_contain_text("Paired")
    return pairing["token"], f"/profiles/{pairing['profile']['id']}"


def visits(title, count):
    pages = [{"id": f"{title} {n}", "url": f"https://{len(title)}.example/{n}", "title": title} for n in range(count)]
    return {"visits": pages}


@pytest.mark.thorough
def test_an_owner_and_nobody_else_approves_an_app_sees_its_reads_revokes_it_and_erases(page, address, api):
    extension, profile = paired(page, address, api)
    for title in (STARS, SOCCER):
        api(extension, f"{profile}/visits", visits(title, 1))
    expect(page.locator("#tally")).to_have_text("2 visits.")
    button(page, "Make an app code").click()
    replaced = text_of(page.locator("#app-code code"))
    button(page, "Make an app code").click()
    expect(page.locator("#app-code code")).not_to_have_text(replaced)
    assert api(replaced, "/access-requests", {"app": "Reader"}).status == 401
    app = api(text_of(page.locator("#app-code code")), "/access-requests", {"app": "Reader"}).json()["token"]
    button(page, "Review Reader").click()
    choose(page, "Depth", "1 level")
    page.get_by_label("Sports").uncheck()
    expect(page.locator("#preview")).to_have_text("Today it would see Science 100%.")
    assert api(app, profile).status == 403
    button(page, "Approve").click()
    expect(page.locator("#apps")).to_contain_text("Approved")
    (shared,) = api(app, profile).json()["tree"]["children"]
    assert (shared["category"], shared["children"]) == ("Top/Science", [])
    expect(page.locator("#reads")).to_contain_text("Read the profile")

    export = f"{address}/{page.get_by_role('link', name='Export').get_attribute('href')}"
    page.context.clear_cookies(name=f"clickscape-owner-{profile.rpartition('/')[2]}")
    expect(page.get_by_role("heading", name="Start a live profile")).to_be_visible()
    assert page.request.get(export).status == 400
    assert page.request.get(export.replace("everything.json?profile=", "profile.json?whose=live:")).status == 400
    page.goto(f"{address}/{api(extension, f'{profile}/owner-links', {}).json()['path']}")
    assert len(page.request.get(export).json()["visits"]) == 2

    button(page, "Revoke Reader").click()
    expect(page.get_by_role("dialog")).to_contain_text("1 app")
    assert api(app, profile).status == 200
    button(page, "Revoke this app").click()
    expect(page.locator("#apps")).to_contain_text("No app has asked")
    assert api(app, profile).status == 401
    button(page, "New profile").click()
    make_profile(page, "Work")
    choose(page, "Profile", "Mine")
    expect(page.get_by_role("heading", name="Mine")).to_be_visible()
    button(page, "Erase").click()
    expect(page.get_by_role("dialog")).to_contain_text("2 visits")
    button(page, "Erase this profile").click()
    expect(page.get_by_role("heading", name="Work")).to_be_visible()
    assert api(extension, profile).status == 401


@pytest.mark.thorough
def test_the_interests_page_follows_a_live_profile_and_leaves_the_user_undisturbed(page, address, api):
    extension, profile = paired(page, address, api)
    page.get_by_role("link", name="See interests").click()
    expect(page.get_by_text("Waiting for the first visit")).to_be_visible()
    api(extension, f"{profile}/visits", visits(SOCCER, 1))
    page.locator(".branch summary").press("Enter")
    button(page, "Soccer").focus()
    api(extension, f"{profile}/visits", visits(STARS, 3))
    expect(page.locator(".branch > .node").first).to_have_text("Science")
    expect(button(page, "Soccer")).to_be_focused()

    page.get_by_role("combobox", name="Period").click()
    api(extension, f"{profile}/visits", visits(STARS, 4))
    expect(page.locator("#profile-facts")).to_contain_text("5 visits")
    expect(page.get_by_role("option", name="Short-term")).to_be_visible()

    button(page, "Sports").click()
    button(page, "Prune").click()
    expect(page.locator("#profile-facts")).to_contain_text("4 visits")
    button(page, "Correct").first.click()
    page.get_by_role("combobox", name="Its category").fill("board")
    page.get_by_role("option", name="Board Games").first.click()
    button(page, "Save").click()
    expect(page.locator(".branch > .node:visible")).to_have_text(["Games"])
    undo(page, "Correction saved")
    expect(page.locator(".branch > .node:visible")).to_have_text(["Science"])
