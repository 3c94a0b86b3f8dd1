"""What every page is held to: axe's rules, and room for its text."""

from axe_playwright_python.base import AXE_SCRIPT

GRAVE = ("serious", "critical")
# The rest of axe's answer is large, and slow to hand over.
VIOLATIONS = """async () => (await axe.run({resultTypes: ["violations"]})).violations"""
# The log's own texts can be of any length. Those may end in an ellipsis, where a tooltip gives the whole.
CUT_SHORT = """() => {
    const clips = (each) => each.matches("input") || getComputedStyle(each).overflowX !== "visible";
    const holdsText = (each) => each.value || [...each.childNodes].some((node) => node.data?.trim());
    const overflowing = (selector) => [...document.querySelectorAll(selector)]
        .filter((each) => each.clientWidth > 1 && each.scrollWidth > each.clientWidth + 1);
    const cut = overflowing("body :not(svg *, [title], [title] *)").filter((each) => holdsText(each) && clips(each));
    const sideways = overflowing("html, .panel, .ag-body-horizontal-scroll-viewport");
    return [
        ...cut.map((each) => `cut short: ${each.value || each.textContent}`),
        ...sideways.map((each) => `too wide: ${each.className} ${each.textContent.slice(0, 40)}`),
    ];
}"""
PHONE, TABLET = {"width": 360, "height": 740}, {"width": 768, "height": 1024}
MISFITS = """() => {
    const all = (selector) => [...document.querySelectorAll(selector)]
        .filter((each) => each.checkVisibility({visibilityProperty: true}));
    const meet = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
    const overlapping = (parts) => parts.filter((one, at) => parts.slice(0, at).some(
        (other) => meet(one.getBoundingClientRect(), other.getBoundingClientRect())));
    const spills = (each) => each.scrollWidth > each.clientWidth + 1 && getComputedStyle(each).overflowX === "visible";
    const broken = ({firstChild: text}) => [...(text?.data ?? "").matchAll(/\\w+/g)].some(({index, 0: word}) => {
        const range = new Range();
        range.setStart(text, index);
        range.setEnd(text, index + word.length);
        return range.getClientRects().length > 1;
    });
    return [
        ...all("html, .panel").filter(spills).map((each) => `too wide: ${each.className}`),
        ...[".panel", ".large .annotation-text"].flatMap((parts) => overlapping(all(parts)))
            .map((each) => `overlaps: ${each.textContent}`),
        ...all("h1, h2, h3").filter(broken).map((each) => `broken: ${each.textContent}`),
    ];
}"""
REFITTED = """async () => {
    const fits = (plot) => !plot.checkVisibility() || Math.abs(plot._fullLayout.width - plot.clientWidth) < 2;
    const frame = () => new Promise(requestAnimationFrame), end = Date.now() + 30_000;
    while (![...document.querySelectorAll(".js-plotly-plot")].every(fits)) {
        if (await frame() && Date.now() > end) throw new Error("A chart has kept its old width.");
    }
    await frame().then(frame);
}"""


def faults(page):
    """A line for each serious finding of axe, each text that is cut short, and each sideways scroll."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    found = [
        f"{rule['id']}: {node['html'][:200]} {node['failureSummary']}"
        for rule in page.evaluate(VIOLATIONS)
        for node in rule["nodes"]
        if node["impact"] in GRAVE
    ]
    return found + page.evaluate(CUT_SHORT)


def misfits(page, size):
    """A line for each panel that spills or overlaps, and each heading broken mid-word, in a window of this size."""
    page.set_viewport_size(size)
    page.evaluate(REFITTED)  # the report's security policy rules out wait_for_function
    return page.evaluate(MISFITS)
