import re
import struct
from urllib.parse import parse_qs, urlencode, urlsplit

import pandas as pd
import pytest
from playwright.sync_api import expect

from clickscape.pipeline.workspace.folder import Workspace
from tests.browser.steps import click_point, go, received, text_of, title
from tests.telltale import PATIENT, SCRAPER, telltale_log, told

ALIAS = re.compile(r"^[a-z]+-[a-z]+-\d+$")
SETTINGS = {"k": 3, "projection": "pca"}
DOWNLOADS = ("visitors.csv", "clusters.csv", "outliers.csv", "labels.csv", "skipped.csv", "profile.json")


@pytest.fixture(scope="module")
def site(chromium, serve, tmp_path_factory):
    """A function from a path and parameters to an address, and the key of a history that is named after a visitor."""
    folder = tmp_path_factory.mktemp("presenting")
    (log := telltale_log()).to_csv(folder / "log.csv", index=False)
    visits = log[["url", "title"]].assign(time=pd.to_datetime(log["time"], utc=True)).head(150)
    history = Workspace(folder / "workspace").profiles.add_history(f"{PATIENT}.csv", visits)
    with serve(folder / "workspace", folder / "log.csv") as address:
        yield lambda path, **params: f"{address}{path}?{urlencode(SETTINGS | params)}", f"history:{history.id}"


class Recorder:
    """Looks through every callback's answer, redirect and page that the browser gets."""

    def __init__(self, page):
        self.page, self.redirects = page, []
        page.on("request", lambda sent: sent.redirected_from and self.redirects.append(sent.url))

    def told(self):
        """What was given away since the last call, or since the page was loaded, once it is at rest."""
        answers = received(self.page)
        expect(title(self.page)).not_to_contain_text("This can’t")
        redirects, self.redirects = self.redirects, []
        assert answers
        return told("\n".join([answers, *redirects, self.page.url, self.page.content()]))

    def follow(self, address):
        go(self.page, address)
        return self.told()


def param(page, name):
    return parse_qs(urlsplit(page.url).query)[name][0]


def test_nothing_real_is_sent_while_presenting(page, site):
    at, history = site
    recorder = Recorder(page)
    page.goto(at("/interests", whose=history, sensitive="shown"))
    assert recorder.told() == {"id", "topic"}
    visit = at("/visitor", id=PATIENT, goal="Viewed “Insulin and vaccines for patients”")
    assert recorder.follow(visit) == {"id", "account", "topic"}

    page.get_by_role("button", name="Present").click()
    expect(title(page)).to_have_text(ALIAS)
    assert recorder.told() == set() and "pages not shown" in page.content()
    patient = param(page, "id")
    views = [at(path, present="on") for path in ("/", "/events", "/data")]
    views += [at("/interests", present="on", whose=whose) for whose in (history, f"visitor:{patient}")]
    assert {view: found for view in views if (found := recorder.follow(view))} == {}

    page.get_by_placeholder("Find a visitor").fill("zqx")
    expect(page.get_by_text("No such id")).to_be_visible()
    assert told(received(page)) == set()


def test_back_and_a_typed_address_stay_presented(page, site):
    at, _ = site
    page.goto(at("/visitor", id=PATIENT))
    page.locator(".bars a").first.click()
    expect(title(page)).not_to_have_text(PATIENT)
    page.get_by_role("button", name="Present").click()
    expect(title(page)).to_have_text(ALIAS)
    second, recorder = text_of(title(page)), Recorder(page)
    page.go_back(wait_until="commit")
    expect(page.get_by_text("pages not shown").first).to_be_visible()
    assert recorder.told() == set() and text_of(title(page)) != second
    page.goto(at("/visitor", id=SCRAPER), wait_until="commit")
    expect(title(page)).to_have_text(ALIAS)
    page.keyboard.press("Escape")
    expect(title(page)).to_have_text(SCRAPER)


def test_an_address_is_rewritten_and_downloads_are_masked(page, site):
    at, _ = site
    asked = {"like": SCRAPER, "whose": f"visitor:{PATIENT}", "sensitive": "shown", "category": "Top/Health"}
    page.goto(at("/interests", present="on", id=PATIENT + "x", **asked))
    expect(title(page)).to_have_text(re.compile(r"Interests: [a-z]+-[a-z]+-\d+"))
    assert set(parse_qs(urlsplit(page.url).query)) == {*SETTINGS, "data", "present", "id", *asked}
    assert not told(page.url)

    def downloaded(**params):
        return "".join(page.request.get(at(f"/download/{name}", **asked, **params)).text() for name in DOWNLOADS)

    assert told(downloaded()) == {"account", "id", "topic"} and "Top/Health" in downloaded()
    assert told(downloaded(present="on")) == set() and "Top/Health" not in downloaded(present="on")


@pytest.mark.thorough
def test_keys_step_through_the_clusters_and_a_dot_opens_its_alias(page, site):
    page.goto(site[0]("/", present="on"))
    place = page.locator(".stepper [role=status]")
    expect(place).to_have_text("Overview")
    expect(page.get_by_role("combobox", name="Model")).to_be_hidden()
    for _ in range(5):
        page.keyboard.press("ArrowRight")
    expect(place).to_have_text("Cluster 3 of 3")
    page.keyboard.press("i")
    page.keyboard.press("ArrowLeft")
    expect(place).to_have_text("Cluster 2 of 3")
    expect(title(page)).to_contain_text("Interests: ")
    page.get_by_role("link", name="Clusters").click()
    click_point(page, "map", 0, 0)
    expect(title(page)).to_have_text(ALIAS)
    page.get_by_role("link", name="Outliers").click()
    page.locator(".ag-cell a").first.click()
    expect(title(page)).to_have_text(ALIAS)
    page.keyboard.press("Escape")
    expect(title(page)).to_contain_text("Zqxa")
    assert "present" not in page.url


def saved(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value


def test_a_report_is_checked_before_it_is_saved_and_asks_for_nothing(page, site, chromium, tmp_path):
    page.goto(site[0]("/data", algorithm="agglomerative"))
    page.get_by_role("link", name="Report").click()
    expect(page.locator("#hidden")).to_contain_text("Diabetes diet")
    page.locator("#named .ag-row", has_text="Football league results").get_by_role("checkbox").first.click()
    expect(save := page.get_by_role("link", name="Save the report")).to_be_hidden()
    page.get_by_role("button", name="Apply the ticks").click()
    expect(page.locator("#hidden")).to_contain_text("Football league results")
    saved(page, save).save_as(file := tmp_path / "report.html")
    assert told(text := file.read_text(encoding="utf-8")) == set() and "Football league" not in text
    with chromium.new_context(offline=True) as context:
        heard, report = [], context.new_page()
        for event in ("request", "console", "weberror"):
            context.on(event, lambda each: heard.append(getattr(each, "url", each)))
        report.goto(file.as_uri())
        expect(report.locator(".plot:not(.js-plotly-plot)")).to_have_count(0)
        assert heard == [file.as_uri()] and report.locator("canvas").count() == 0
        sheets = len(re.findall(rb"/Type /Page\b", report.pdf(format="Letter")))
        assert 5 <= sheets <= 10  # one or two each for the summary, 3 clusters and the rest
        assert saved(report, report.get_by_title("Save as SVG").first).suggested_filename.endswith("-map.svg")


@pytest.mark.thorough
def test_a_chart_saves_dark_on_white_in_dark_mode(page, site):
    page.emulate_media(color_scheme="dark")
    page.goto(site[0]("/"))
    page.locator("#map .point").first.wait_for(state="attached")
    png, svg = (saved(page, page.get_by_title(f"Save as {kind}").first) for kind in ("PNG", "SVG"))
    assert png.suggested_filename == "3-kinds-of-visitor-map.png"
    assert struct.unpack(">I", png.path().read_bytes()[16:20])[0] > 2 * page.locator("#map").bounding_box()["width"]
    drawn = svg.path().read_text(encoding="utf-8")
    assert all(part in drawn for part in ('class="point ', "fill: rgb(255, 255, 255)", "fill: rgb(27, 31, 42)"))
