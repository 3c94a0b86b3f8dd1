"""Single visitors: their rows of results, their timelines, and those like them."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis import tables
from clickscape.pipeline.analysis.cluster_identity import named_clusters
from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.analysis.fleet_names import quoting_names
from clickscape.pipeline.analysis.redaction.catalog import HIDDEN_DEEDS, MARK
from clickscape.pipeline.analysis.redaction.stages import personal_visit
from clickscape.pipeline.behaviour.explanations.stages import habits
from clickscape.pipeline.behaviour.explanations.timeline import timeline
from clickscape.pipeline.behaviour.inputs import LogRun
from clickscape.pipeline.behaviour.outliers.rage import rage_clicks
from clickscape.pipeline.behaviour.outliers.stages import outliers, paged
from clickscape.pipeline.behaviour.robots.score import SURE, with_fleet_members
from clickscape.pipeline.behaviour.stages import (
    automation,
    chosen_map,
    clusters,
    cohort,
    fleets,
    is_automated,
    lengths,
    lexicon_extender,
    robots,
    vectors,
    visit_of,
)
from clickscape.pipeline.engine.arrays import similarity
from clickscape.pipeline.ingest.servers.fetches import COUNTS
from clickscape.pipeline.privacy.redactor import HIDDEN

SET_ASIDE = -1


@dataclass(frozen=True, eq=False)
class Visitor:
    _context: Context = field(repr=False)
    row: int  # in the log

    @cached_property
    def table(self) -> pd.DataFrame:
        """Their one row of `Analysis.visitors`."""
        return self._context.shown(tables.VISITORS, visitor_table(self._context, np.array([self.row])))

    @property
    def id(self) -> str:
        return self._context.ids.iloc[self.row]

    @property
    def habits(self) -> pd.Series:
        """events, sessions, pages, seconds, pace, errors, rage."""
        return self._context.run[habits].iloc[self.row]

    @property
    def attributes(self) -> dict[str, str]:
        """Those that are known of them, and may be shown."""
        values = self._context.shown(tables.ATTRIBUTES, self._context.attributes.iloc[[self.row]])
        return {name: value for name, value in values.iloc[0].items() if value not in ("", HIDDEN)}

    @cached_property
    def client(self) -> pd.Series | None:
        """Their row of `client_table`, or None if it has nothing on them."""
        table = client_table(self._context, np.array([self.row]))
        return table.iloc[0] if "address" in table and table["address"].item() else None

    @cached_property
    def oddity(self) -> pd.Series:
        """rank, odd, signal, outlier_reason, and the start and stop of the events that the reason is about."""
        scores = self._context.run[outliers]
        own = scores.iloc[[self.row]].rename(columns={"reason": "outlier_reason", "score": "outlier_score"})
        rank = int((scores["score"] > own["outlier_score"].item()).sum()) + 1
        return self._context.shown(tables.VISITORS, own.assign(rank=rank)).iloc[0]

    @cached_property
    def automation(self) -> pd.Series:
        """automated, fleet and automated_reason."""
        return self._context.shown(tables.VISITORS, automation_table(self._context, np.array([self.row]))).iloc[0]

    @property
    def is_automated(self) -> bool:
        return bool(self._context.run[is_automated][self.row])

    def timeline(self) -> pd.DataFrame:
        """Their events as lines to read: the columns of `timeline`, and hidden_pages.

        In a redacted analysis, all that they did on some hidden pages in a row is one line, which counts those pages.
        """
        run = self._context.run
        log, words = visit_of(run, self.row)
        raging = rage_clicks(log, words, run[paged])
        if self._context.redaction and len(log.code):
            lines = _with_hidden_counted(timeline(*personal_visit(run, self.row), raging), timeline(log, words, raging))
        else:
            lines = _with_tracker_events(run, self.row, raging).assign(hidden_pages=0)
        return self._context.shown(tables.TIMELINE, lines)

    def similar(self, count: int) -> pd.DataFrame:
        """visitor, events, cosine: the nearest first. Empty for a visitor who was set aside."""
        run = self._context.run
        rows, cosines = run[cohort].rows, pd.Series(index=pd.Index([], int), dtype=float)
        if len(member := np.flatnonzero(rows == self.row)):
            cosines = pd.Series(similarity(run[vectors], run[vectors][member])[:, 0], rows)
            cosines = cosines.nlargest(count + 1).drop(self.row, errors="ignore").head(count)
        return visitor_rows(self._context, cosines.index.to_numpy()).assign(cosine=cosines)


def client_table(context: Context, rows: np.ndarray | None = None) -> pd.DataFrame:
    """address, agent and the `COUNTS` of some rows of the log, or of all, ready to be shown.

    It has no columns unless the log is a server's, and none in a redacted analysis.
    """
    log = context.run.log
    ids = log.visitors if rows is None else log.visitors.iloc[rows]
    if context.redaction or log.clients.empty:
        return pd.DataFrame(index=ids.index)
    table = log.clients if rows is None else log.clients[log.clients["visitor"].isin(ids)]
    table = table.drop(columns="crawler").set_index("visitor").reindex(ids).set_axis(ids.index)
    table = table.fillna({"address": "", "agent": ""} | dict.fromkeys(COUNTS, 0))
    return context.shown(tables.CLIENTS, table.astype(dict.fromkeys(COUNTS, np.int64)))


def find_visitors(context: Context, text: str, count: int) -> list[str]:
    """Ids that hold `text` in any letter case, then those whose address starts with it: the shortest first.

    A former id that equals `text` leads.
    """
    found = context.ids[context.ids.str.contains(text, case=False, regex=False)]
    ids = [*context.former_ids(text), *found[found.str.len().nsmallest(count).index]][:count]
    clients = context.run.log.clients
    if context.redaction or clients.empty:
        return ids
    addresses = clients["address"][clients["address"].str.lower().str.startswith(text.lower())]
    ids += clients["visitor"][addresses.str.len().nsmallest(count).index].tolist()
    return list(dict.fromkeys(ids))[:count]


def visitor_rows(context: Context, rows: np.ndarray) -> pd.DataFrame:
    """visitor, events: some rows of the log, ready to be shown."""
    return context.shown(tables.VISITORS, _about(context, rows))


def visitor_table(context: Context, rows: np.ndarray | None = None) -> pd.DataFrame:
    """The results of some rows of the log, or of all, yet to pass the redactor."""
    run = context.run
    rows = np.arange(len(run.log.visitors)) if rows is None else rows
    members = run[cohort].positions(rows)
    placed = np.isin(rows, run[cohort].rows[members]), run[clusters][members], run[chosen_map(run)][members]
    scores = run[outliers].iloc[rows].join(automation_table(context, rows))
    return with_results(context, _about(context, rows), scores, run[lengths][rows], *placed)


def leaves_out_robots(context: Context) -> bool:
    run = context.run
    return not run.settings.keep_automated and np.array_equal(run[robots], run[is_automated])


def automation_table(context: Context, rows: np.ndarray) -> pd.DataFrame:
    """`with_fleets` for some rows of the log."""
    return with_fleets(context, context.run[automation].scores.iloc[rows], context.run[fleets].of[rows])


def with_fleets(context: Context, scores: pd.DataFrame, fleet: np.ndarray) -> pd.DataFrame:
    """automated, fleet (its name) and automated_reason, from visitors' own scores and the numbers of their fleets."""
    found = context.run[fleets].table
    names, sizes = (
        pd.array([*each, ""], "str").take(fleet) for each in (quoting_names(context), _fleet_reasons(found))
    )
    reason = (pd.Series(sizes, scores.index) + " " + scores["reason"]).str.strip()
    return pd.DataFrame({"automated": with_fleet_members(scores, fleet), "fleet": names, "automated_reason": reason})


def _fleet_reasons(found: pd.DataFrame) -> list[str]:
    deeds = {"replay": "replay nearly the same visit", "probe": "probe the same paths"}
    return [
        f"One of {size:,} ids that {deeds[kind]}." for size, kind in zip(found["visitors"], found["kind"], strict=True)
    ]


def with_results(
    context: Context,
    about: pd.DataFrame,
    scores: pd.DataFrame,
    left: np.ndarray,
    at: np.ndarray,
    found: np.ndarray,
    dots: np.ndarray,
) -> pd.DataFrame:
    """`about` (visitor, events) with the other columns of `Analysis.visitors`.

    `scores` has the columns of the outlier score and of `with_fleets`. The visitors at the positions `at`
    have the clusters `found` and the coordinates `dots`. The rest are set aside,
    unless they have no events `left` after the filters.
    """
    cluster, where = np.full(len(about), SET_ASIDE), np.full((len(about), 2), np.nan, np.float32)
    cluster[at], where[at] = found, dots
    names = pd.array([*named_clusters(context)["name"], "Automated", "No events left", "Set aside"], "str")
    robot = (cluster == SET_ASIDE) & (scores["automated"] >= SURE) & leaves_out_robots(context)
    return about.assign(
        cluster=cluster,
        cluster_name=names.take(np.select([left == 0, robot], [-2, -3], cluster)),
        outlier_score=scores["score"],
        outlier_reason=scores["reason"],
        x=where[:, 0],
        y=where[:, 1],
        automated=scores["automated"],
        fleet=scores["fleet"],
    )


def _about(context: Context, rows: np.ndarray) -> pd.DataFrame:
    log = context.run.log
    return pd.DataFrame({"visitor": log.visitors.iloc[rows], "events": log.lengths[rows]})


def _with_tracker_events(run: LogRun, row: int, raging: np.ndarray) -> pd.DataFrame:
    """The timeline with lines of the type `tracker` for that one's own events. `first` and `stop` do not count them."""
    extender = run[lexicon_extender]
    lenient = replace(extender.event_filter, settings=run.settings.having(keep_tracker_events=True))
    log, words = replace(extender, event_filter=lenient)(run.log.of(np.array([row])))
    counts, flags = ~extender.event_filter.is_bookkeeping(log), np.zeros(len(log.code), bool)
    flags[counts] = raging
    lines, before = timeline(log, words, flags), np.append(0, counts.cumsum())
    kind = lines["type"].where(counts[lines["first"]], "tracker")
    return lines.assign(type=kind, first=before[lines["first"]], stop=before[lines["stop"]])


def _with_hidden_counted(lines: pd.DataFrame, plain: pd.DataFrame) -> pd.DataFrame:
    """One line for each stretch on hidden pages. The `plain` timeline tells how many pages the stretch has."""
    hidden = lines["url"].str.endswith(MARK)
    goes_on = hidden & hidden.shift(fill_value=False) & (lines["session"].diff() == 0)
    how = dict.fromkeys(lines, "first") | {"stop": "last", "rage": "any"}
    lines = lines.groupby((~goes_on).cumsum()).agg(how).reset_index(drop=True)
    hidden = lines["url"].str.endswith(MARK)
    line_of = lines["first"].searchsorted(plain["first"], "right") - 1
    pages = plain.groupby(line_of)["url"].nunique().reindex(lines.index, fill_value=1)
    return lines.assign(
        url=lines["url"].str.removeprefix("//").mask(hidden, ""),
        type=lines["type"].mask(hidden, "url"),
        deed=lines["deed"].mask(hidden, HIDDEN_DEEDS["url"]),
        repeats=lines["repeats"].mask(hidden, 1),
        hidden_pages=pages * hidden,
    )
