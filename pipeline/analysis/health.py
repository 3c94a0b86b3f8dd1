"""What in the data would mislead, in sentences, and the log's events by day."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis import tables
from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.analysis.visitors import visitor_rows
from clickscape.pipeline.behaviour.health.gaps import CUT_SHORT, MISSING, NEARLY_EMPTY
from clickscape.pipeline.behaviour.health.stages import by_day, heavy_visitors
from clickscape.pipeline.behaviour.health.tracking import PAUSES, STARTS, STOPS
from clickscape.pipeline.privacy.redactor import HIDDEN
from clickscape.pipeline.wording import counted, dated, percent, shortened

__all__ = ["CUT_SHORT", "MISSING", "NEARLY_EMPTY", "Gap", "Health", "Notice"]

LISTED = 3  # events in a sentence, and heavy visitors
LISTED_DATES, LISTED_CHANGES = 8, 5
LONGEST_NAME = 80
STATES = {MISSING: "missing", CUT_SHORT: "cut short", NEARLY_EMPTY: "nearly empty"}
PROXY = "The log has the addresses of a proxy or a CDN, so several people may count as one visitor."
SKIPPED_FILE = "A file or a sheet was skipped, as no events could be read from it."


class Notice(NamedTuple):
    """One thing that would mislead. A number that does not apply to its kind is None."""

    kind: str
    text: str
    days: int | None = None
    events: int | None = None
    share: float | None = None
    since: str | None = None  # an ISO date
    until: str | None = None


class Gap(NamedTuple):
    """Something that the log lacks for a while: its notice, and the same as a finding would tell it."""

    notice: Notice
    title: str
    evidence: str
    visits: int  # an estimate of those that are lacking


@dataclass(frozen=True, eq=False)
class Health:
    """It is of the whole log, whatever the filters."""

    _context: Context = field(repr=False)

    @cached_property
    def days(self) -> pd.DataFrame:
        """day (UTC), events, visitors, state: a row for each day, and none for a log without dates.

        The state is `missing`, `cut_short`, `nearly_empty`, or empty. Stray dates far from the rest are left out.
        """
        calendar = self._context.run[by_day][0].drop(columns="usual")
        return self._context.shown(tables.DAYS, calendar.assign(day=pd.to_datetime(calendar["day"], unit="D")))

    @cached_property
    def notices(self) -> list[Notice]:
        """Everything that a reader should know, from gaps in time to what the files' reader had to say."""
        days, events = ([gap.notice for gap in gaps] for gaps in self.gaps)
        return [*days, *self._stray_dates(), *events, *self._heavy_visitors(), *self._of_reader()]

    @cached_property
    def gaps(self) -> tuple[list[Gap], list[Gap]]:
        """Those in the days, and those in the tracking of events."""
        days = self._context.run.remembered(by_day, "gaps", lambda: list(self._odd_days()))
        return days, list(self._changes())

    @property
    def skipped_files(self) -> bool:
        """Whether a whole file or sheet was not read."""
        return bool((self._context.run.log.notices["kind"] == "file").any())

    def _odd_days(self) -> Iterator[Gap]:
        days, usual = self.days, self._context.run[by_day][0]["usual"]
        for state, words in STATES.items():
            if len(odd := days[days["state"] == state]):
                title = f"{len(odd):,} of {counted(len(days), 'day')} {'is' if len(odd) == 1 else 'are'} {words}"
                dates, ends = _dates(odd["day"]), map(_iso, odd["day"].iloc[[0, -1]])
                figures = len(odd), int(odd["events"].sum()), len(odd) / len(days)
                lacking = int((usual[odd.index] - odd["visitors"]).clip(lower=0).sum())
                evidence = f"{dates}. Usual days would have about {counted(lacking, 'more visit')}."
                yield Gap(Notice(f"days_{state}", f"{title}: {dates}.", *figures, *ends), title, evidence, lacking)

    def _stray_dates(self) -> Iterator[Notice]:
        days, total = self.days, self._context.run.log.events
        if len(days) and (stray := total - int(days["events"].sum())):
            first, last = days["day"].iloc[[0, -1]]
            verb = "is" if stray == 1 else "are"
            text = f"{counted(stray, 'event')} {verb} dated far from the rest, which are of {_span(first, last)}."
            yield Notice("stray_dates", text, None, stray, stray / total, _iso(first), _iso(last))

    def _changes(self) -> Iterator[Gap]:
        """Events that change on the same days share a sentence."""
        found = self._context.shown(tables.ABSENCES, self._context.run[by_day][1])
        for (kind, *sides), alike in list(found.groupby(["kind", "first", "last"], sort=False))[:LISTED_CHANGES]:
            first, last = pd.to_datetime(sides, unit="D")
            names = ["A hidden event" if deed == HIDDEN else shortened(deed, LONGEST_NAME) for deed in alike["deed"]]
            main, others = alike.iloc[0], list(dict.fromkeys(names))[1:]
            absent = "is all but absent" if alike["stragglers"].any() else "is absent"
            when, otherwise = {
                STARTS: (f"before {_span(last, last)}", "from then on"),
                STOPS: (f"after {_span(first, first)}", "until then"),
                PAUSES: (f"between {_span(first, first)} and {_span(last, last)}", "otherwise"),
            }[kind]
            title = f"{names[0]} {absent} {when}"
            usual = f"{percent(main['rate'])} of a day’s visitors have it {otherwise}."
            if others:
                usual += f" The same goes for {_listed(others, LISTED - 1, 'other event')}."
            since, until = first + pd.Timedelta(days=int(kind != STARTS)), last - pd.Timedelta(days=int(kind != STOPS))
            figures = (until - since).days + 1, None, float(main["rate"])
            notice = Notice(kind, f"{title}, though {usual}", *figures, _iso(since), _iso(until))
            lacking = round(self.days["visitors"][self.days["day"].between(since, until)].sum() * main["rate"])
            evidence = f"Yet {usual} If its tracking was off, about {counted(lacking, 'visit')} lack it."
            yield Gap(notice, title, evidence, lacking)

    def _heavy_visitors(self) -> Iterator[Notice]:
        run = self._context.run
        heavy = visitor_rows(self._context, run[heavy_visitors][:LISTED])
        for at, (visitor, events) in enumerate(heavy.itertuples(index=False)):
            share = events / run.log.events
            text = f"Visitor {shortened(visitor, LONGEST_NAME)} has {percent(share)} of all events ({events:,})."
            hint = "" if at else " Such an id may be a bot’s, or one that many people share."
            yield Notice("heavy_visitor", text + hint, events=events, share=share)

    def _of_reader(self) -> Iterator[Notice]:
        """Only a count is sure to quote nothing. Others are told of no address, and of no file's name."""
        said = self._context.run.log.notices
        texts = self._context.shown(tables.NOTICES, said)["text"].mask(said["kind"] == "joined", said["text"])
        if self._context.redaction:
            texts = texts.mask(said["kind"] == "proxy", PROXY).mask(said["kind"] == "file", SKIPPED_FILE)
            texts = texts.str.replace(r"(?s)^When .* was added, ", "When files were added, ", regex=True)
        yield from map(Notice, said["kind"], texts)


def _dates(days: pd.Series) -> str:
    """`3–5 Nov, 9 Nov and 1 Dec 2020`. Of many stretches, the longest are named."""
    spans = days.groupby(np.cumsum(days.diff() != pd.Timedelta(days=1))).agg(["first", "last", "size"])
    named = spans.nlargest(LISTED_DATES, "size").sort_index()
    texts = list(map(_span, named["first"], named["last"]))
    if days.dt.year.nunique() == 1:
        texts[:-1] = [text.rpartition(" ")[0] for text in texts[:-1]]
    rest = len(days) - named["size"].sum()
    return _joined([*texts, counted(rest, "other day")] if rest else texts)


def _span(first: pd.Timestamp, last: pd.Timestamp) -> str:
    """`3 Nov 2020`, `3–5 Nov 2020`, `30 Nov – 2 Dec 2020`."""
    end = dated(last)
    if first.year != last.year:
        return f"{dated(first)} – {end}"
    if first.month != last.month:
        return f"{first.day} {first:%b} – {end}"
    return end if first == last else f"{first.day}–{end}"


def _listed(names: list[str], most: int, noun: str) -> str:
    return _joined([*names[:most], counted(len(names) - most, noun)] if len(names) > most else names)


def _joined(texts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(texts[:-1]), texts[-1]]))


def _iso(day: Any) -> str:
    return f"{day:%Y-%m-%d}"
