"""An analysis in brief: the table of its clusters, its counts, and what a reader of those must be told."""

import re
from typing import Any

import pandas as pd

from clickscape.pipeline.analysis import tables
from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.analysis.funnel import funnel_of, goal_problem
from clickscape.pipeline.analysis.groups import cluster_groups
from clickscape.pipeline.analysis.health import Health
from clickscape.pipeline.analysis.inventory import Inventory
from clickscape.pipeline.analysis.model_fit import model_remarks, model_summary
from clickscape.pipeline.analysis.portrait import Portrait
from clickscape.pipeline.behaviour import stages
from clickscape.pipeline.behaviour.clusters.assigning import Assignment
from clickscape.pipeline.behaviour.inputs import excluded_ids
from clickscape.pipeline.behaviour.outliers.stages import outliers
from clickscape.pipeline.interests.profiles.sensitive import harmless_texts
from clickscape.pipeline.privacy.quotes import quoted_from_log
from clickscape.pipeline.privacy.redactor import HIDDEN
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.wording import counted, percent

PATTERNS = 3  # listed for each cluster
URL_FILTERS = {
    "url_contains": "only URLs that contain",
    "url_lacks": "no URLs that contain",
    "include": "only URLs that match",
    "exclude": "no URLs that match",
}
DATE_FILTERS = {"since": "from", "until": "up to"}


def cluster_table(context: Context) -> pd.DataFrame:
    groups = cluster_groups(context)
    portraits = [Portrait(context, group, group.everyone_else()) for group in groups]
    typical = pd.DataFrame([portrait.habits for portrait in portraits])
    typical = typical.reindex(columns=["events", "sessions", "seconds", "pace", "errors", "rage"])
    table = pd.DataFrame(
        {
            "cluster": [group.cluster for group in groups],
            "cluster_name": [group.name for group in groups],
            "visitors": [group.size for group in groups],
            "share": [group.share for group in groups],
            "patterns": [_in_words(portrait.highlights(PATTERNS)) for portrait in portraits],
            **{f"median_{name}": typical[name] for name in ("events", "sessions", "seconds", "pace")},
            "error_rate": typical["errors"],
            "rage_click_rate": typical["rage"],
            "silhouette": silhouette_table(context).groupby("cluster")["silhouette"].mean().reindex(typical.index),
            "stability": [group.stability for group in groups],
            "note": [group.note for group in groups],
            "description": [portrait.description for portrait in portraits],
        }
    )
    if funnel := funnel_of(context):
        outcomes = [funnel.outcome(group) for group in groups]
        table["goal_rate"], table["goal_visitors"] = (
            [each.rate for each in outcomes],
            [each.reached for each in outcomes],
        )
        for currency in (currencies := outcomes[0].amounts):
            suffix = f"_{currency or 'unknown'}" * (len(currencies) > 1)
            table[f"goal_amount{suffix}"] = [each.amounts[currency] for each in outcomes]
    return context.shown(tables.CLUSTERS, table)


def silhouette_table(context: Context) -> pd.DataFrame:
    run, sweep = context.run, context.run[stages.sweep]
    values = sweep.silhouettes if isinstance(sweep, Assignment) else sweep.silhouettes[run[stages.k] - 1]
    columns = {"cluster": run[stages.clusters][sweep.sampled], "silhouette": values}
    return context.shown(tables.CURVES, pd.DataFrame(columns))


def curve_table(context: Context) -> pd.DataFrame:
    """It has no rows under a saved model, as no other k is tried."""
    sweep = context.run[stages.sweep]
    if isinstance(sweep, Assignment):
        return context.shown(tables.CURVES, pd.DataFrame(columns=["k", "sse", "silhouette"], dtype=float))
    columns = {"k": range(2, len(sweep.errors) + 1), "sse": sweep.errors[1:], "silhouette": sweep.mean_silhouettes[1:]}
    return context.shown(tables.CURVES, pd.DataFrame(columns))


def summary_of(context: Context) -> dict[str, Any]:
    run = context.run
    log, cohort, sweep = run.log, run[stages.cohort], run[stages.sweep]
    inventory = Inventory(context)
    return {
        "events_read": log.events,
        "events_skipped": int(log.skipped["rows"].sum()),
        "skipped": _skips(context).to_dict("records"),
        "events_filtered": log.events - int(run[stages.lengths].sum()),
        "visitors": len(log.visitors),
        "visitors_set_aside": inventory.set_aside,
        "visitors_filtered": inventory.without_events,
        "visitors_excluded": int(
            (log.visitors.isin(excluded_ids(run)) & (inventory.lengths > 0) & ~run[stages.robots]).sum()
        ),
        **automated_counts(context),
        "visitors_sampled": run[stages.sampled],
        "min_events": cohort.min_events,
        "k": run[stages.k],
        "recommended_k": run[stages.recommended],
        "elbow_k": None if isinstance(sweep, Assignment) else sweep.elbow,
        "clear_groups": run[stages.permutation_test].clear_groups,
        "outliers": int((run[outliers]["odd"] & ~run[stages.robots]).sum()),
        **_goal(context),
        **model_summary(context),
        "health": [notice._asdict() for notice in Health(context).notices],
        **{
            name: getattr(run.settings, name)
            for name in ("model", "scheme", "algorithm", "projection", "outlier_score")
        },
    }


def automated_counts(context: Context) -> dict[str, int]:
    """Of the visitors who have events left after the filters."""
    run = context.run
    flags = {
        "visitors_automated": run[stages.is_automated],
        "visitors_in_fleets": run[stages.fleets].of >= 0,
        "automated_left_out": run[stages.robots],
    }
    return {name: int((flag & (run[stages.lengths] > 0)).sum()) for name, flag in flags.items()}


def automated_remark(about: dict[str, Any]) -> str:
    if not (count := about["visitors_automated"]):
        return ""
    in_fleets = f", {about['visitors_in_fleets']:,} of them in fleets," * bool(about["visitors_in_fleets"])
    where = "left out of" if about["automated_left_out"] else "kept in"
    verb = "is" if count == 1 else "are"
    return f"{counted(count, 'automated visitor')}{in_fleets} {verb} {where} the clusters and rates."


def _skips(context: Context) -> pd.DataFrame:
    """Others are not told the names of files."""
    skips = context.shown(tables.SKIPS, context.run.log.skipped)
    return skips.assign(**dict.fromkeys(skips.filter(["example", "file", "place"]), "")) if context.redaction else skips


def remarks_on(about: dict[str, Any], settings: Settings) -> list[str]:
    """From a summary: what was skipped or set aside, if the groups are not real, and what else would mislead."""
    model = about.get("saved_model", {})
    found = model_remarks(model) if model else []
    found += [
        f"Skipped {counted(skip['rows'], 'row')}: {skip['reason']}"
        + (f" (as in {skip['example']})." if skip["example"] else ".")
        for skip in about["skipped"]
    ]
    before = settings.before or model.get("before_funnel")
    filtered = before or any(getattr(settings, name) for name in stages.FILTERS)
    if before:
        found.append("The clusters are of what visitors did before the funnel.")
    if count := about["events_filtered"]:
        why = "filtered out, ignored or a tracker’s own" if filtered else "ignored or a tracker’s own"
        found.append(f"Left out {counted(count, 'event')}: {why}.")
    if count := about["visitors_filtered"]:
        what = "no event that counts under these filters" if filtered else "only ignored events"
        found.append(f"{counted(count, 'visitor')} {'has' if count == 1 else 'have'} {what}.")
    found += filter(None, [automated_remark(about)])
    if brief := about["visitors_set_aside"] - about["visitors_excluded"] - about["automated_left_out"]:
        found.append(f"Set aside {counted(brief, 'visitor')} with fewer than {counted(about['min_events'], 'event')}.")
    if about["visitors_excluded"]:
        found.append(f"Excluded {counted(about['visitors_excluded'], 'visitor')} from clustering, as asked.")
    if about["visitors_sampled"] < about["visitors"]:
        found.append(
            f"Every visitor is scored. Norms, patterns and journeys come from a random "
            f"{about['visitors_sampled']:,} of them."
        )
    if not about["clear_groups"] and about["k"] > 1:
        found.append(
            "No clear groups: shuffled events cluster about as well, so these clusters only slice up one crowd."
        )
    return [*found, *(notice["text"] for notice in about["health"])]


def filters_of(context: Context) -> list[str]:
    """The filters in force, in a sentence. One that cannot be named still counts, and is said to be hidden."""
    settings = context.run.settings
    filters = [
        f"{words} {value if name in DATE_FILTERS or _may_name(context, value) else 'a hidden pattern'}"
        for name, words in (URL_FILTERS | DATE_FILTERS).items()
        if (value := getattr(settings, name))
    ]
    return [f"Events counted: {'; '.join(filters)}."] if filters else []


def conditions_of(context: Context) -> list[str]:
    """The filters and the goal in force."""
    found = filters_of(context)
    if funnel := funnel_of(context):
        proposed = ", proposed from the log" * funnel.is_proposed
        found.append(
            "The goal is an event that is hidden." if funnel.goal == HIDDEN else f"The goal{proposed}: {funnel.goal}."
        )
    return [*found, *filter(None, [goal_problem(context)])]


def _goal(context: Context) -> dict[str, Any]:
    if not (funnel := funnel_of(context)):
        return {}
    outcome = funnel.outcome()
    return {"goal": {"name": funnel.goal, "proposed": funnel.is_proposed, **outcome._asdict()}}


def _may_name(context: Context, pattern: str) -> bool:
    """A URL filter can quote anyone's name or number, so it is named only if it is all plain words."""
    if context.redaction is None or all(context.redaction):
        return True
    return not re.search(r"\d", pattern) and bool(harmless_texts(pd.Series([pattern], dtype="str")).item())


def _in_words(patterns: pd.DataFrame) -> str:
    lines = zip(quoted_from_log(patterns["text"]), patterns["here"], patterns["elsewhere"], strict=True)
    return "; ".join(
        f"{text} ({percent(here)} here, {percent(elsewhere)} elsewhere)" for text, here, elsewhere in lines
    )
