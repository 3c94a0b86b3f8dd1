"""Models: which model and encoding suit this data?"""

from collections.abc import Mapping
from typing import Any

import dash_mantine_components as dmc
import pandas as pd
from dash import dcc, html

from clickscape.dashboard.components.label_source import chosen_source, label_source
from clickscape.dashboard.components.panel import chart, heading, panel
from clickscape.dashboard.components.states import empty, failure
from clickscape.dashboard.figures.evaluation import accuracy_curves, agreement_matrix
from clickscape.dashboard.page import CLUSTERING, DATA, Page
from clickscape.dashboard.view import View, model_params
from clickscape.pipeline.analysis import Analysis, Need
from clickscape.pipeline.analysis.labelling import PAPER_NEIGHBOURS, PAPER_SHARE, Candidate, Evaluation
from clickscape.pipeline.settings import RECOMMENDED
from clickscape.pipeline.wording import counted
from clickscape.pipeline.workspace.jobs import Job

SCORES = {
    "accuracy": ("Accuracy", "{accuracy:.3f} ± {deviation:.3f}"),
    "balanced_accuracy": ("Balanced", "{balanced_accuracy:.3f}"),
    "size": ("Size", "{size:,.0f}"),
    "explained_variance": ("Variance", "{explained_variance:.0%}"),
    "seconds": ("Time", "{seconds:.2f} s"),
}
STABILITY = {"stability": ("Stability", "{stability:.2f}"), "seconds": SCORES["seconds"]}
SCORED = "Five-fold logistic regression on the labels. Balanced accuracy counts each label alike."
NEEDS = (Need.MODELS,)


def with_labels(view: View) -> Analysis:
    """Labels that no model could be scored on are left out, and the page says why."""
    return view.analysis if _refusal(view) else view.analysis.with_labels(chosen_source(view))


def comparing(view: View, start: bool) -> Job | None:
    jobs, work = view.services.jobs, with_labels(view).work
    return work.ask(jobs, NEEDS, again=True) if start else work.find(jobs, NEEDS)


def layout(view: View) -> html.Div:
    analysis = with_labels(view)
    found, finished = analysis.labelling.evaluation(), analysis.work.is_done(NEEDS)
    total = analysis.inventory.clustered
    about = f"Compared on {counted(found.visitors, 'visitor')}" + (
        f", a sample of {total:,}." if found.visitors < total else "."
    )
    job = comparing(view, start=False)
    busy = job is not None and job.state == "working"
    start = dmc.Button(
        "Compared" if finished else "Compare models",
        id={"retry": "comparison"},
        size="xs",
        disabled=finished,
        loading=busy,
    )
    waiting = "Still to come." if busy else "Press “Compare models” to fill this in."
    agreement = (
        empty(waiting)
        if found.agreement.empty
        else chart(agreement_matrix(found.agreement), name="Agreement of models")
    )
    parts = [
        heading(
            "Models",
            f"{about} Results appear as they finish; all of them take a few minutes.",
            html.Div(label_source(view), className="inline"),
            start,
        ),
        failure(job),
        html.Div(
            [
                panel(
                    "Stability",
                    "How well the clusters come back from half of the visitors (ARI).",
                    _table(view, found.stability, STABILITY),
                ),
                panel("Agreement", "How alike two models’ clusters are: 1 is the same, 0 is chance.", agreement),
            ],
            className="grid halves",
        ),
        *(
            _scored(view, found, waiting)
            if len(found.scores)
            else [
                panel(
                    "With labels",
                    "The paper’s tables score each model on what you already know.",
                    empty(_refusal(view)),
                )
            ]
        ),
        *(
            html.P(refusal, className="caption")
            for refusal in (analysis.labelling.untried_models() if finished else ())
        ),
    ]
    return html.Div(parts, className="stack")


def _refusal(view: View) -> str:
    labelling = view.analysis.with_labels(chosen_source(view)).labelling
    if not labelling.known:
        return "No labels yet. Pick a column under Labels above, or add some on the Labels page."
    return labelling.unfit_for_scoring()


def _scored(view: View, found: Evaluation, waiting: str) -> list[html.Div]:
    best, methods = found.scores["accuracy"].max(), found.by_share["method"].unique().tolist()
    tables = [
        panel(title, "" if number else SCORED, _table(view, rows, SCORES, best))
        for number, (title, rows) in enumerate(found.scores.groupby("table", sort=False))
    ]

    def curves(points: pd.DataFrame, along: str, title: str, ticks: str) -> Any:
        return (
            empty(waiting)
            if points.empty
            else chart(
                accuracy_curves(points, along, title, methods, ticks),
                name=f"Accuracy by {title.lower()}",
                kind="medium",
            )
        )

    figures = [
        panel(
            "Neighbours (figure 8.1)",
            f"Propagation from {PAPER_SHARE:.0%} of the labels, scored on the rest.",
            curves(found.by_neighbours, "neighbours", "Neighbours", "d"),
        ),
        panel(
            "Known labels (figure 8.2)",
            f"Scored on the hidden labels. Propagation uses {PAPER_NEIGHBOURS} neighbours.",
            curves(found.by_share, "share", "Share of labels known", ".0%"),
        ),
    ]
    columns = [html.Div(tables[:3], className="stack"), html.Div(tables[3:], className="stack")]
    return [html.Div(columns, className="grid tables"), html.Div(figures, className="grid halves")]


def _table(
    view: View, rows: pd.DataFrame, columns: Mapping[str, tuple[str, str]], best: float | None = None
) -> html.Table:
    if "explained_variance" in columns and not rows["model"].str.contains("/").any():
        columns = {name: column for name, column in columns.items() if name != "explained_variance"}
    by_scheme = rows["model"].nunique() == 1 < len(rows)
    head = html.Tr(
        [
            html.Th(title)
            for title in ("Binary, with" if by_scheme else "Model", *(title for title, _ in columns.values()), "Use")
        ]
    )
    body = []
    for row in rows.to_dict("records"):
        candidate = Candidate(row["model"], row["scheme"])
        scheme = "Recommended" if candidate.scheme == RECOMMENDED else f"Scheme {candidate.scheme}"
        cells = ["–" if pd.isna(row[name]) else pattern.format(**row) for name, (_, pattern) in columns.items()]
        line = [html.Td(cell) for cell in (scheme if by_scheme else candidate.name, *cells, _adopt(view, candidate))]
        body.append(html.Tr(line, className="best" if best is not None and row["accuracy"] == best else ""))
    return html.Table([html.Thead(head), html.Tbody(body)], className="plain")


def _adopt(view: View, candidate: Candidate) -> str | dcc.Link:
    if candidate == Candidate(view.analysis.settings.model, view.analysis.settings.scheme or RECOMMENDED):
        return "In use"
    return dcc.Link("Adopt", href=view.link("/", **model_params(candidate.model, candidate.scheme)))


PAGE = Page(
    "/models",
    "Models",
    (),
    layout,
    icon="models",
    analysis=with_labels,
    job=comparing,
    question="Which way of comparing visitors suits this log best?",
    toolbar=(DATA, CLUSTERING),
)
