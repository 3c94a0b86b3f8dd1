"""Making a saved model of an analysis. It keeps no visitor's id, and only text that five visitors share."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis.cluster_identity import Identities, found_names
from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.analysis.redaction.people import known_ids, name_a_person
from clickscape.pipeline.analysis.redaction.review import names_in
from clickscape.pipeline.analysis.visitors import leaves_out_robots
from clickscape.pipeline.behaviour import stages
from clickscape.pipeline.behaviour.clusters.assigning import Boundaries
from clickscape.pipeline.behaviour.embeddings.embed import apply_embedding
from clickscape.pipeline.behaviour.embeddings.frequency import ngrams
from clickscape.pipeline.behaviour.embeddings.model_file import model_text, parse_model
from clickscape.pipeline.behaviour.embeddings.portable import portable, without_rare
from clickscape.pipeline.behaviour.embeddings.recommended import RecommendedEmbedding
from clickscape.pipeline.behaviour.embeddings.saved_model import (
    ANY_CAPTION,
    EventRules,
    Extents,
    SavedCluster,
    SavedModel,
)
from clickscape.pipeline.behaviour.embeddings.vocabulary import MIN_VISITORS, SAMPLE, Vocabulary
from clickscape.pipeline.behaviour.explanations.stages import patterns
from clickscape.pipeline.behaviour.inputs import LogRun, counted_events, ignored_events
from clickscape.pipeline.behaviour.lexicon.edits import are_among
from clickscape.pipeline.behaviour.sequences.build import build_sequences
from clickscape.pipeline.behaviour.sequences.keys import event_keys
from clickscape.pipeline.behaviour.sequences.schemes import recommended
from clickscape.pipeline.behaviour.sequences.url_clusters import UrlClusters
from clickscape.pipeline.engine.arrays import tally
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.log.events import EventLog, joined
from clickscape.pipeline.ingest.pages.languages import without_languages
from clickscape.pipeline.ingest.pages.long_tail import ANYWHERE
from clickscape.pipeline.ingest.pages.templates import SPLIT, Templates, levels
from clickscape.pipeline.ingest.pages.urls import Values, documents, split_up, with_routes
from clickscape.pipeline.interests.profiles.sensitive import sensitive_texts
from clickscape.pipeline.settings import SAVED_SETTINGS


def saved_model_of(context: Context, name: str) -> SavedModel:
    """The clusters of an analysis as a model. If one is in force, it is that, with the names as they are now."""
    context.refuse_if_redacted("A model cannot be saved while presenting.")
    run, disclosure = context.run, _Disclosure(context.run)
    identities = Identities(context).placed
    filters = [value for option in SAVED_SETTINGS if isinstance(value := getattr(run.settings, option), str)]
    for text in (name, *(each.name for each in identities), *filters):
        if disclosure.holds_id(text):
            raise InputError(f"“{text}” holds a visitor’s id, which a saved model must not. Change that first.")
    model = stages.model_in_force(run) or _fitted(context, disclosure)
    clusters = tuple(each._replace(name=known.name) for each, known in zip(model.clusters, identities, strict=True))
    return parse_model(model_text(replace(model, name=name, clusters=clusters)).encode())


def _fitted(context: Context, disclosure: "_Disclosure") -> SavedModel:
    """Boundaries and extents are fitted on vectors that are made as they will be later, without the rare text."""
    run = context.run
    if len(run[stages.sample_order]) < MIN_VISITORS:
        raise InputError(f"A model of fewer than {MIN_VISITORS} visitors would describe them one by one.")
    known = run[stages.sample_order][:SAMPLE]
    clusters, count = run[stages.clusters][known], run[stages.k]
    rules, urls = disclosure.rules(), run[stages.url_clusters]
    buttons = disclosure.shared_keys.intersection(run[stages.tokeniser].buttons)
    if (shared := urls.pages.isin(disclosure.may_spell(disclosure.shared_pages))).any():
        urls = UrlClusters(urls.pages[shared], urls.clusters[shared])
    else:
        urls = UrlClusters(pd.Index(["/"], "str"), np.zeros(1, int))
    everyone = build_sequences(rules.paged(run[stages.sample]), run.settings, urls, buttons)
    rows, members = run[stages.cohort].rows, run[stages.sample_order]
    sequences = everyone.take(rows[known])
    embedding = portable(run[stages.embedding], sequences)
    if isinstance(embedding, RecommendedEmbedding):
        folders = disclosure.may_spell({level for page in disclosure.shared_pages for level in levels(page)})
        embedding = replace(embedding, wrappers=tuple(each for each in embedding.wrappers if each in folders))
    vectors = apply_embedding(embedding, sequences, np.arange(len(known)))
    boundaries = Boundaries.fit(vectors, clusters, count, run.settings.algorithm)
    assigned, tokens = boundaries.assign(vectors), without_rare(Vocabulary.fit(ngrams(sequences, 1, 1)), len(known))
    extents, test = Extents.fit(vectors, assigned, count, tokens), run[stages.permutation_test]
    return SavedModel(
        name="",
        settings=replace(
            run.settings, min_events=run[stages.cohort].min_events, keep_automated=not leaves_out_robots(context)
        ),
        rules=rules,
        buttons=buttons,
        url_clusters=urls,
        embedding=embedding,
        boundaries=boundaries,
        extents=extents,
        clusters=_clusters(context, disclosure),
        visitors=len(run[stages.clusters]),
        agreement=boundaries.agreement(
            apply_embedding(embedding, everyone, rows[members]), run[stages.clusters][members]
        ),
        misfit=float(np.mean(~(extents.are_near(vectors, assigned) & extents.are_familiar(sequences)))),
        silhouettes=(test.real, test.shuffled),
    )


def _clusters(context: Context, disclosure: "_Disclosure") -> tuple[SavedCluster, ...]:
    """A name that rests on what few visitors did, or on a sensitive or personal page, gives way to a number."""
    of, table = context.run[stages.clusters], context.run[patterns].table
    clusters = []
    for number, (found, known) in enumerate(zip(found_names(context), Identities(context).placed, strict=True)):
        grounds = table.iloc[list(found.grounds)]
        texts = [found.text, *grounds["text"]]
        private = (grounds["visitors"] < MIN_VISITORS).any() or any(map(disclosure.is_telling, texts))
        name = f"Cluster {number + 1}" if private else found.text
        clusters.append(SavedCluster("", name, known.colour, float(np.mean(of == number))))
    return tuple(clusters)


class _Disclosure:
    """What a model may keep of the text in a log's sample. Visitors are counted before any filter."""

    def __init__(self, run: LogRun) -> None:
        self._run = run
        self.holds_id = known_ids(run).are_in

    def may_spell(self, texts: Iterable[str]) -> pd.Index:
        """Those of some addresses that may stand in the file as text, being neither sensitive nor somebody's."""
        found = pd.Series(list(texts), dtype="str")
        return pd.Index(found[~sensitive_texts(found) & ~name_a_person(found)])

    def is_telling(self, text: str) -> bool:
        """Whether a text is sensitive, or has a visitor's id or the name of a sensitive or personal page."""
        looks_sensitive = sensitive_texts(pd.Series([text], dtype="str")).item()
        return looks_sensitive or self.holds_id(text) or bool(names_in(text, self._private_names))

    @cached_property
    def _private_names(self) -> set[str]:
        places = self._run[stages.lexicon].places
        private = ~places["template"].isin(self.may_spell(places["template"])) | sensitive_texts(places["name"])
        return set(places.loc[private, ["name", "topic", "label", "path"]].to_numpy().ravel())

    def rules(self) -> EventRules:
        run = self._run
        ignored, before = (self._keys(each) for each in (run[ignored_events], run.settings.before.splitlines()))
        return EventRules(self._templates, ignored, self.shared_keys.intersection(run[counted_events]), before)

    @cached_property
    def shared_keys(self) -> pd.Index:
        identity = recommended(self._paged)
        return self._shared(event_keys(identity.table), identity.row)

    @cached_property
    def shared_pages(self) -> pd.Index:
        return self._pages_under(self._templates)

    @cached_property
    def _log(self) -> EventLog:
        log = self._run.log
        return joined([batch.load() for batch in log.batches[: log.batch_of(self._run[stages.sampled])]])

    @cached_property
    def _paged(self) -> EventLog:
        return self._templates.applied(self._log)

    @cached_property
    def _templates(self) -> Templates:
        """Without the rare pages, which then count as ids, and without the user's edits that name one."""
        own, (url_of, urls) = self._run[stages.templates], pd.factorize(self._log.catalog["url"])
        parts = split_up(pd.Series(urls, dtype="str"))
        values = Values.of(without_languages(with_routes(parts, own.apps), own.languages))
        row, table = values.distinct
        seen = tally(self._log.owner, url_of[self._log.code], (len(self._log.visitors), len(urls)))
        holders = (seen @ tally(values.url, row, (len(urls), len(table)))).sign().sum(axis=0)
        kept = Templates(
            apps=own.apps.intersection(self._shared(documents(parts), url_of)),
            languages=own.languages,
            id_slots=self._without_ids(own.id_slots),
            pages=self._without_ids(own.pages.intersection(table["key"][holders >= MIN_VISITORS])),
        )
        if len(own.common):
            common = own.common.intersection(self._pages_under(replace(kept, common=own.common)))
            kept = replace(kept, common=common.union([ANYWHERE]))
        if not own.edits:
            return kept
        patterns = tuple((template, becomes) for template, becomes in own.edits if becomes in (template, SPLIT))
        shared = self._pages_under(kept).union(self._pages_under(replace(kept, edits=patterns)))
        rare = {(each, becomes) for each, becomes in own.edits if each not in shared and "{" not in each}
        naming_rare = {becomes for _, becomes in rare} - {SPLIT}  # a merged page is named after its parts
        return replace(kept, edits=tuple(edit for edit in own.edits if edit not in rare and edit[1] not in naming_rare))

    def _keys(self, listed: Iterable[str]) -> pd.Index:
        """The keys of the events that some keys or texts stand for. An element may be listed under any caption."""
        if not (listed := tuple(listed)):
            return pd.Index([], "str")
        identity, run = recommended(self._paged), self._run
        flagged = are_among(run[stages.templates].applied(self._log), run[stages.whole_lexicon], listed)
        row, table = identity.row[self._log.code], identity.table
        keys, elements = event_keys(table), table["token"] + ANY_CAPTION
        spared = np.unique(row[~flagged])
        clicks = self._shared(elements, identity.row).difference(elements.iloc[spared])
        return self.shared_keys.difference(keys.iloc[spared]).append(clicks[clicks.str.startswith("click:")])

    def _pages_under(self, templates: Templates) -> pd.Index:
        identity = recommended(templates.applied(self._log))
        return self._shared(identity.table["page"], identity.row)

    def _shared(self, texts: pd.Series, row: np.ndarray) -> pd.Index:
        """Those of some texts that enough visitors have. `row` has a row of `texts` for each row of the catalog."""
        log, (code, distinct) = self._log, pd.factorize(texts)
        holders = tally(log.owner, code[row][log.code], (len(log.visitors), len(distinct))).sign().sum(axis=0)
        return self._without_ids(distinct[holders >= MIN_VISITORS])

    def _without_ids(self, texts: Iterable[str]) -> pd.Index:
        return pd.Index(sorted(text for text in texts if not self.holds_id(text)), "str")
