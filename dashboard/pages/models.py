"""Models: which model and encoding suit this data, and which have been saved?"""

from collections.abc import Mapping
from typing import Any

import dash_mantine_components as dmc
import pandas as pd
from dash import dcc, html

from clickscape.dashboard.components.controls import choice
from clickscape.dashboard.components.label_source import chosen_source, label_source
from clickscape.dashboard.components.panel import chart, data, heading, panel
from clickscape.dashboard.components.saved_models import register_saved_models, saved_models
from clickscape.dashboard.components.states import empty, failure
from clickscape.dashboard.figures.evaluation import MEASURES, agreement_matrix, score_curves
from clickscape.dashboard.page import CLUSTERING, DATA, Page
from clickscape.dashboard.view import SAVED, View, model_params
from clickscape.pipeline.analysis import Analysis, Need
from clickscape.pipeline.analysis.labelling import PAPER_NEIGHBOURS, PAPER_SHARE, Baseline, Candidate, Evaluation
from clickscape.pipeline.settings import RECOMMENDED
from clickscape.pipeline.wording import counted
from clickscape.pipeline.workspace.jobs import Job

SCORES = {
    "rank": ("Rank", "{rank:.0f}"),
    "average_precision": ("Avg. precision", "{average_precision:.3f}"),
    "accuracy": ("Accuracy", "{accuracy:.3f} ± {deviation:.3f}"),
    "balanced_accuracy": ("Balanced", "{balanced_accuracy:.3f}"),
    "size": ("Size", "{size:,.0f}"),
    "explained_variance": ("Variance", "{explained_variance:.0%}"),
    "seconds": ("Time", "{seconds:.2f} s"),
}
STABILITY = {"stability": ("Stability", "{stability:.2f}"), "seconds": SCORES["seconds"]}
SCORED = (
    "Each model is scored by five-fold logistic regression, and ranked by average precision: how well it puts the "
    "visitors of each other label first. Accuracy says little when a label is rare."
)
NEEDS = (Need.MODELS,)


def with_labels(view: View) -> Analysis:
    """Labels that no model could be scored on are left out, and the page says why. Every model is fitted afresh."""
    view = view.without_saved_model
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
            html.Div(label_source(view.without_saved_model), className="inline"),
            start,
        ),
        failure(job),
        saved_models(view),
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
            _scored(view, found, found.baseline, waiting)
            if found.baseline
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
    view = view.without_saved_model
    labelling = view.analysis.with_labels(chosen_source(view)).labelling
    if not labelling.known:
        return "No labels yet. Pick a column under Labels above, or add some on the Labels page."
    return labelling.unfit_for_scoring()


def _scored(view: View, found: Evaluation, baseline: Baseline, waiting: str) -> list[Any]:
    methods = found.by_share["method"].unique().tolist()
    measure = view["measure"] if view["measure"] in MEASURES else next(iter(MEASURES))
    tables = [
        panel(title, "", _table(view, rows.sort_values("rank", kind="stable"), SCORES))
        for title, rows in found.scores.groupby("table", sort=False)
    ]

    def curves(points: pd.DataFrame, along: str, title: str, ticks: str) -> Any:
        return (
            empty(waiting)
            if points.empty
            else chart(
                score_curves(points, along, title, methods, ticks, measure, getattr(baseline, measure)),
                name=f"{MEASURES[measure]} by {title.lower()}",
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
            tools=choice("measure", "Show", MEASURES, measure),
        ),
    ]
    columns = [html.Div(tables[:3], className="stack"), html.Div(tables[3:], className="stack")]
    return [
        _baseline(baseline),
        html.Div(columns, className="grid tables scores"),
        html.Div(figures, className="grid halves"),
    ]


def _baseline(baseline: Baseline) -> html.Section:
    names = MEASURES | {"balanced_accuracy": "Balanced accuracy"}
    figures = [html.Div(f"{getattr(baseline, name):.3f}", **data(label=title)) for name, title in names.items()]
    title = f"Baseline: always guessing “{baseline.label}”"
    return panel(title, SCORED, html.Div(figures, className="figures"), kind="glance")


def _table(view: View, rows: pd.DataFrame, columns: Mapping[str, tuple[str, str]]) -> html.Table:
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
        body.append(html.Tr(line, className="best" if row.get("rank") == 1 else ""))
    return html.Table([html.Thead(head), html.Tbody(body)], className="plain")


def _adopt(view: View, candidate: Candidate) -> str | dcc.Link:
    settings = view.without_saved_model.analysis.settings
    if not view[SAVED] and candidate == Candidate(settings.model, settings.scheme or RECOMMENDED):
        return "In use"
    return dcc.Link("Adopt", href=view.link("/", **model_params(candidate.model, candidate.scheme), **{SAVED: ""}))


PAGE = Page(
    "/models",
    "Models",
    (Need.INVENTORY,),
    layout,
    register_saved_models,
    icon="models",
    analysis=with_labels,
    job=comparing,
    question="Which way of comparing visitors suits this log best?",
    toolbar=(DATA, CLUSTERING),
)
