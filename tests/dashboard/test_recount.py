"""Every number and pattern on every cluster's card is true of the raw file. The product gives only the clusters."""

import random
from types import SimpleNamespace

import pandas as pd
import pytest

from clickscape.dashboard.components.funnel import goal_percent
from clickscape.dashboard.components.portrait import card
from clickscape.pipeline.analysis import open_log
from clickscape.pipeline.wording import counted, duration, percent
from clickscape.sample_data import write_simulation
from tests.dashboard.recounting import Recount, read_demo, read_server_log

FORMATS = {"Events": "{:,.0f}".format, "Time": duration, "Per event": duration}  # the other figures are shares
CLIENTS = [  # what each kind picks its requests from, and how its sessions often end
    ("GET / 200,GET /blog/tea 200,GET /blog/jam 200,GET /blog/oat 200,GET /feed 301,GET /a.css 200", "GET /about 200"),
    ("GET / 200,GET /docs/run 200,GET /docs/api 200,POST /login 302,GET /old 302,GET /a.js 200", "GET /gone 404"),
    ("POST /wp-cron.php 200,GET /feed 301,GET /b.png 200", "POST /wp-cron.php 200"),
    ("POST /xmlrpc.php 200,GET /old 302,POST /xmlrpc.php 403", "POST /xmlrpc.php 200"),
    ("GET /.env 404,GET /admin/a 404,GET /admin/b 404,GET /docs/api 404,POST /login 401", "GET / 200"),
]


def write_server_log(file):
    rng, lines = random.Random(0), []
    for client in range(150):
        requests, last = CLIENTS[client % len(CLIENTS)]
        for hour in rng.sample(range(24), rng.randint(1, 3)):
            time = pd.Timestamp(2024, 3, 14, hour)
            for request in [*rng.choices(requests.split(","), k=rng.randint(5, 12)), *[last] * (rng.random() < 0.7)]:
                time += pd.Timedelta(seconds=rng.randint(1, 90))
                asked, status = request.rsplit(" ", 1)
                when = f"{time:%d/%b/%Y:%H:%M:%S} +0000"
                lines.append((time, f'192.0.2.{client} - - [{when}] "{asked} HTTP/1.1" {status} 5 "-" "Mozilla/5.0"\n'))
    file.write_text("".join(line for _, line in sorted(lines)))


@pytest.fixture(scope="module", params=["demo.csv", "access.log"])
def opened(request, tmp_path_factory):
    """The analysis of a file, the column that names its visitors as the file does, and the file's own recount."""
    file = tmp_path_factory.mktemp("recount") / request.param
    if is_demo := file.suffix == ".csv":
        write_simulation(file, visitors=250)
    else:
        write_server_log(file)
    recount = Recount(read_demo(file) if is_demo else read_server_log(file))
    analysis = open_log(file, workspace=file.parent / "w", projection="pca", goal="signed_up" * is_demo)
    return analysis, "visitor" if is_demo else "address", recount


def claims(part):
    """Each text of a card, with the label or the figure that is shown beside it."""
    if isinstance(part, list):
        yield from (claim for each in part for claim in claims(each))
    elif isinstance(part, str):
        yield part, "", ""
    elif part is not None and type(part).__name__ != "H3":  # the cluster's name
        label, figure = (getattr(part, f"data-{name}", "") for name in ("label", "figure"))
        yield from [(part.children, label, figure)] if label or figure else claims(part.children)


def recounted(text, label, figure, recount, members, others):
    """A claim as the raw file would have it."""
    if label:
        value = recount.figures(members)[label]
        return FORMATS.get(label, percent)(value), label, ""
    if text.startswith("Drop off at "):
        here, elsewhere = recount.leaving(text.removeprefix("Drop off at ").strip("“”"), members)
        return text, "", f"{percent(here)} leave, {percent(elsewhere)} on other pages"
    if "reached the goal" in text:
        reached = recount.holds("Did “signed up”")[members]
        told = f"{reached.sum()} reached the goal · {goal_percent(reached.mean())}"
        return told if reached.any() else "Nobody reached the goal", "", ""
    if figure:
        holds = recount.holds(text)
        return text, "", f"{percent(holds[members].mean())} here, {percent(holds[others].mean())} elsewhere"
    if text.endswith("."):
        return text if recount.is_true(text, members) else "untrue", "", ""
    if text.startswith(("Stable ", "Shaky ", "Unstable ")):  # the model's, and not the file's
        return text, "", ""
    return f"{counted(len(members), 'visitor')} · {percent(len(members) / (len(members) + len(others)))}", "", ""


@pytest.mark.parametrize("k", [None, 3, 10])
def test_every_card_is_true_of_the_raw_file(opened, k):
    analysis, column, recount = opened
    analysis = analysis.having(k=k)
    cluster = analysis.visitors.set_index(column)["cluster"].loc[lambda each: each >= 0]
    view, patterns = SimpleNamespace(analysis=analysis, link=lambda path, **_: path), 0
    for group in analysis.groups:
        sides = cluster.index[cluster == group.cluster], cluster.index[cluster != group.cluster]
        said = list(claims(card(view, analysis.portrait(group))))
        assert said == [recounted(*claim, recount, *sides) for claim in said], group.name
        patterns += sum(figure.endswith("elsewhere") for _, _, figure in said)
    assert patterns >= cluster.nunique() > 1
