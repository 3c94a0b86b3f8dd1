"""Routes that give a visitor's cluster and outlier score, and score new events. They read stored results only."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any, NoReturn

import pandas as pd
from flask import request
from pydantic import BaseModel, FailFast, Field, ValidationError, WrapValidator, field_validator

from clickscape.dashboard.api.errors import Error, refuse
from clickscape.dashboard.api.routes import MOST_FIELDS, Body, Routes
from clickscape.dashboard.view import Services
from clickscape.pipeline.analysis import Analysis, Need
from clickscape.pipeline.analysis.sources import posted_events
from clickscape.pipeline.errors import InputError, NotReady
from clickscape.pipeline.interests.live import Kind
from clickscape.pipeline.settings import MAX_K, RECOMMENDED, Settings

NEEDS = (Need.CLUSTERS,)
MOST_EVENTS, LONGEST_TEXT = 10_000, 10_000
RETRY_SECONDS = 2  # sooner than `Jobs` takes a job for abandoned


def _one_message(value: object, validate: Callable[[object], object]) -> object:
    """In place of one for each type that the value is not."""
    try:
        return validate(value)
    except ValidationError:
        raise ValueError(f"give a number, a boolean, null or text of up to {LONGEST_TEXT:,} characters") from None


Text = Annotated[str, Field(max_length=LONGEST_TEXT)]
Whole = Annotated[int, Field(ge=-(2**63), lt=2**63)]
Value = Annotated[Text | Whole | float | bool | None, WrapValidator(_one_message)]


class Dataset(BaseModel):
    id: str
    name: str
    simulated: bool


class Datasets(BaseModel):
    datasets: list[Dataset]


class Choice(BaseModel, extra="forbid"):
    model: str = Field(RECOMMENDED, max_length=30, description="Such as binary, FB-1-5/300 or NN-80.")
    k: int | None = Field(None, ge=1, le=MAX_K, description="The number of clusters. By default, the recommended one.")
    min_events: int | None = Field(None, ge=1, le=10**9, description="Briefer visitors are set aside.")


class Events(Body):
    events: list[Annotated[dict[Text, Value], FailFast()]] = Field(
        fail_fast=True,
        min_length=1,
        max_length=MOST_EVENTS,
        description=f"Rows of an event log, with at most {MOST_FIELDS} different fields between them.",
        examples=[[{"visitor": "a", "time": "2025-03-01T10:00:00Z", "url": "https://shop.example/"}]],
    )
    columns: dict[Text, Text] | None = Field(
        None, fail_fast=True, description="A field's name for each role that is not recognised."
    )

    @field_validator("events")
    @classmethod
    def _few_columns(cls, events: list[dict[str, Any]]) -> list[dict[str, Any]]:
        if len(set().union(*events)) > MOST_FIELDS:
            raise ValueError(f"the events can have at most {MOST_FIELDS} different fields")
        return events


class Visitor(BaseModel):
    visitor: str
    events: int
    cluster: int = Field(description="-1 for a visitor who is set aside.")
    cluster_name: str
    outlier_score: float | None = Field(description="Higher is odder.")
    outlier_reason: str | None
    x: float | None
    y: float | None


class Scores(BaseModel):
    visitors: list[Visitor]


def register(routes: Routes, services: Services) -> None:
    @routes.add("GET", "/datasets", [Kind.ANALYSIS], HTTP_200=Datasets)
    def list_datasets() -> Datasets:
        """The workspace's datasets."""
        return Datasets.model_validate({"datasets": services.workspace.datasets.all()}, from_attributes=True)

    @routes.add("GET", "/datasets/<dataset>/visitors/<text:visitor>", [Kind.ANALYSIS], HTTP_200=Visitor, HTTP_409=Error)
    def read_visitor(dataset: str, visitor: str, query: Choice) -> Visitor:
        """A visitor's cluster and outlier score."""
        with _finished(services, dataset, query) as analysis:
            try:
                return _visitors(analysis.visitor(visitor).table)[0]
            except InputError as error:
                refuse(404, str(error))

    @routes.add("POST", "/datasets/<dataset>/scores", [Kind.ANALYSIS], HTTP_200=Scores, HTTP_409=Error)
    def score_events(dataset: str, json: Events, query: Choice) -> Scores:
        """Score new events against the model that was fitted to the dataset. They are not stored."""
        with _finished(services, dataset, query) as analysis:
            events = posted_events(request.get_data())  # as `json` has rounded any id with a decimal point
            return Scores(visitors=_visitors(analysis.score(events, json.columns)))


@contextmanager
def _finished(services: Services, dataset: str, choice: Choice) -> Iterator[Analysis]:
    """The analysis, which is started if it is not stored."""
    if dataset not in services.workspace.datasets:
        refuse(404, "There is no such dataset.")
    analysis = Analysis.of_dataset(services.workspace, dataset, Settings(**dict(choice)), stored_only=True)
    jobs, work = services.jobs, analysis.work
    earlier = work.find(jobs, NEEDS)
    if job := work.ask(jobs, NEEDS, again=earlier is not None and earlier.state == "cancelled"):
        if job.state == "failed":
            work.ask(jobs, NEEDS, again=True)  # the cause may have passed by the next request
            refuse(422, job.error)
        _put_off()
    try:
        yield analysis
    except NotReady:  # a stored result was damaged, and the next request works it out again
        _put_off()


def _put_off() -> NoReturn:
    refuse(409, "The analysis is being worked out. Ask again.", {"Retry-After": str(RETRY_SECONDS)})


def _visitors(table: pd.DataFrame) -> list[Visitor]:
    return [Visitor(**row) for row in table.astype(object).where(table.notna(), None).to_dict("records")]
