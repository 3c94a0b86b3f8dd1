"""Routes that read a live profile, rank links by it, export it and erase it."""

from datetime import date
from typing import Any, Literal

import pandas as pd
from flask import Response
from pydantic import BaseModel, Field

from clickscape.dashboard.api.authentication import caller
from clickscape.dashboard.api.routes import Body, Routes
from clickscape.pipeline.analysis.interests import to_json
from clickscape.pipeline.interests.live import Kind, Live

MOST_LINKS, LONGEST_TEXT = 500, 10_000
READERS = (Kind.EXTENSION, Kind.APP)

Rows = list[dict[str, Any]]


class Interest(BaseModel):
    category: str = Field(description="A full path, such as Top/Science/Math.")
    name: str
    weight: float
    share: float
    lift: float | None
    children: list["Interest"]


class Ontology(BaseModel):
    name: str
    credit: str


class Profile(BaseModel):
    ontology: Ontology
    weighting: str
    period: str
    first_day: date | None
    last_day: date | None
    sensitive: Literal["hidden"]
    visits: int
    pages: int
    unclassified_share: float
    tree: Interest | None = Field(description="Null until a visit has been classified.")


class Link(Body):
    url: str = Field(min_length=1, max_length=LONGEST_TEXT)
    title: str | None = Field(None, max_length=LONGEST_TEXT)
    text: str | None = Field(None, max_length=LONGEST_TEXT)


class Links(Body):
    links: list[Link] = Field(min_length=1, max_length=MOST_LINKS, fail_fast=True)


class RankedLink(BaseModel):
    index: int = Field(description="Its place in the request, from 0.")
    url: str
    title: str
    category: str
    score: float = Field(description="From 0 to 1.")


class Ranking(BaseModel):
    links: list[RankedLink] = Field(description="The best first, and ties in the order given.")


class Export(BaseModel, extra="allow"):
    profile: dict[str, str]
    visits: Rows
    queued: Rows
    corrections: Rows
    pruned: Rows
    credentials: Rows
    apps: Rows
    reads: Rows


def register(routes: Routes, live: Live) -> None:
    @routes.add("GET", "/profiles/<profile>", READERS, HTTP_200=Profile)
    def read_profile(profile: str) -> Profile:
        """The tree of interests. An app sees what the owner shares, and its read is logged."""
        seen = live.read_by(caller().id) if caller().kind == Kind.APP else live.profile(profile)
        return Profile.model_validate_json(to_json(seen, live.ontology.about))

    @routes.add("POST", "/profiles/<profile>/ranking", READERS, HTTP_200=Ranking)
    def rank_links(profile: str, json: Links) -> Ranking:
        """Order links by the profile. None of them is fetched or stored."""
        links = pd.DataFrame(map(dict, json.links)).fillna("").astype("str")
        ranked = live.ranked_for(caller().id, links) if caller().kind == Kind.APP else live.ranked(profile, links)
        return Ranking(links=ranked.reset_index().to_dict("records"))

    @routes.add("GET", "/profiles/<profile>/export", [Kind.EXTENSION], HTTP_200=Export)
    def export_profile(profile: str) -> Export:
        """Everything that is held about the person."""
        return Export(**live.export(profile))

    @routes.add("DELETE", "/profiles/<profile>", [Kind.EXTENSION], HTTP_204=None)
    def erase_profile(profile: str) -> Response:
        """Erase everything that is held about the person, with every token."""
        live.erase(profile)
        return Response(status=204)
