"""What a person does on a page."""


def choose(page, label, option):
    page.get_by_role("combobox", name=label, exact=True).click()
    page.get_by_role("option", name=option).first.click()


def pixel(page, chart, trace, point):
    """Where on the screen a chart draws one of its points."""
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
    box = page.locator(f"#{chart} .nsewdrag").bounding_box()
    corners = [(left, 0.03), (right, 0.08), (right, 0.97), (left, 0.97), (left, 0.05)]
    for number, (x, y) in enumerate(corners):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=4)
        if not number:
            page.mouse.down()
    page.mouse.up()


def title(page):
    return page.get_by_role("heading", level=1)
