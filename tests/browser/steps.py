"""What a person does on a page, and waits for.

Only `expect` tries again. Anything else that reads a page, such as `count`, `evaluate` or `url`, comes after an
`expect` or a `settle` that makes sure of its answer. Text is read with `text_of`.
"""

import re

from playwright.sync_api import expect

# Run in each tab before its own scripts.
WATCH_FETCHES = """(() => {
    const send = window.fetch, watched = (window.fetches = {pending: 0, answers: []});
    window.fetch = (...request) => {
        const sent = send(...request);
        watched.pending += 1;
        sent.then((answer) => answer.clone().text()).then((text) => watched.answers.push(text), () => {})
            .finally(() => (watched.pending -= 1));
        return sent;
    };
})()"""
ANSWERED = "!fetches.pending && !document.querySelector('[data-dash-is-loading]')"
DRAWN = """!document.querySelector(".dash-graph--pending, .dimmed, .ghosts, #progress:not([hidden])")
    && [...document.querySelectorAll(".chart")]
        .every((chart) => !chart.checkVisibility() || chart.querySelector(".js-plotly-plot")?.data?.length)
    && !document.getAnimations().length"""
NO_PAGE = "There is no such page."


def _holds(page, condition):
    """It must hold three times running, as Dash starts the next callback of a chain from a timer."""
    page.wait_for_function(
        f"(seen) => (seen.times = {condition} ? seen.times + 1 : 0) >= 3", arg={"times": 0}, polling=50
    )


def answered(page):
    """Waits until every callback has its answer, which may be that work has begun."""
    _holds(page, ANSWERED)


def settle(page):
    """Waits until the work is done and the page is drawn."""
    expect(title(page)).to_be_visible()
    _holds(page, f"{ANSWERED} && {DRAWN}")


def received(page):
    """The text of every answer that the page has fetched since it was loaded, or since the last call."""
    settle(page)
    return "\n".join(page.evaluate("fetches.answers.splice(0)"))


def text_of(locator):
    """An element can be there before it shows: a grid hides its cells until it has sized the columns."""
    expect(locator).to_be_visible()
    expect(locator).to_have_text(re.compile(r"\S"))
    return locator.text_content().strip()


def leave(page):
    """Goes to an address that has no page, so that nothing of the last one is left."""
    page.evaluate("dash_clientside.clickscape.go('./nowhere', location.search.slice(1))")
    expect(page.locator("#page")).to_contain_text(NO_PAGE)
    answered(page)


def go(page, url):
    """Opens an address without loading the app again."""
    if "/nowhere" not in page.url:
        leave(page)
    page.evaluate("(url) => { fetches.answers = []; dash_clientside.clickscape.go(url, ''); scrollTo(0, 0); }", url)
    expect(page.locator("#page")).not_to_contain_text(NO_PAGE)


def reopen(page):
    """Has the page made anew from its address alone, for a third of what a reload costs."""
    settle(page)
    go(page, page.url)


def choose(page, label, option):
    page.get_by_role("combobox", name=label, exact=True).click()
    page.get_by_role("option", name=option).first.click()
    answered(page)  # or the next click could land on a control that is about to be replaced


def pixel(page, chart, trace, point):
    """Where on the screen a chart draws one of its points."""
    settle(page)
    page.wait_for_function(f"() => document.querySelector('#{chart} .js-plotly-plot')?._fullData?.length > {trace}")
    page.locator(f"#{chart}").scroll_into_view_if_needed()
    return page.evaluate(
        """([chart, trace, point]) => {
            const plot = document.querySelector(`#${chart} .js-plotly-plot`), box = plot.getBoundingClientRect();
            const {xaxis, yaxis} = plot._fullLayout, data = plot._fullData[trace];
            return [box.x + xaxis._offset + xaxis.l2p(data.x[point]), box.y + yaxis._offset + yaxis.l2p(data.y[point])];
        }""",
        [chart, trace, point],
    )


def click_point(page, chart, trace, point):
    x, y = pixel(page, chart, trace, point)
    page.mouse.move(x, y, steps=3)
    page.locator(f"#{chart} .hovertext").first.wait_for()
    page.mouse.click(x, y)


def legend(page):
    return page.locator("#map .legendtext")


def lasso(page, chart, left, right):
    """Drag around a vertical band of a chart, given as shares of its width."""
    settle(page)
    box = page.locator(f"#{chart} .nsewdrag").bounding_box()
    corners = [(left, 0.03), (right, 0.08), (right, 0.97), (left, 0.97), (left, 0.05)]
    for number, (x, y) in enumerate(corners):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=2)
        if not number:
            page.mouse.down()
    page.mouse.up()


def title(page):
    return page.get_by_role("heading", level=1)
