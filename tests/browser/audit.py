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
