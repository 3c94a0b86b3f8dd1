"""Routes that take visits, and tell what became of one."""

from datetime import datetime
from typing import Annotated, Literal

from flask import Response
from pydantic import BaseModel, BeforeValidator, Field

from clickscape.dashboard.api.routes import Body, Routes
from clickscape.pipeline.interests.live import LONGEST_EXCERPT, LONGEST_TITLE, Kind, Live
from clickscape.pipeline.interests.live import Visit as NewVisit

MOST_VISITS, LONGEST_ID = 500, 200

Time = Annotated[datetime, BeforeValidator(lambda text: datetime.fromisoformat(text) if type(text) is str else text)]


class Visit(Body):
    # Long texts are cut, not refused: one odd page must not hold up a sender's whole queue.
    id: str = Field(min_length=1, max_length=LONGEST_ID, description="The sender's own. Each id counts once.")
    url: str = Field(description="Kept without its user, password, query and fragment.")
    title: str | None = Field(None, description=f"Cut to {LONGEST_TITLE} characters.")
    excerpt: str | None = Field(None, description=f"Cut to {LONGEST_EXCERPT} characters. Discarded once read.")
    time: Time | None = Field(None, description="UTC unless it names a zone. If absent or in the future, now.")


class Batch(Body):
    visits: list[Visit] = Field(min_length=1, max_length=MOST_VISITS, fail_fast=True)


class Receipt(BaseModel):
    accepted: int
    duplicates: int = Field(description="Their ids had been accepted before.")
    skipped: int = Field(description="Their URLs are not those of web pages.")


class VisitState(BaseModel):
    state: Literal["queued", "classified"]
    category: str | None
    score: float | None


def register(routes: Routes, live: Live) -> None:
    @routes.add("POST", "/profiles/<profile>/visits", [Kind.EXTENSION], HTTP_202=Receipt)
    def send_visits(profile: str, json: Batch) -> tuple[Receipt, int]:
        """Queue visits. They are on disk when the answer comes, and without an answer it is safe to send them again."""
        receipt = live.visits.add(profile, [NewVisit(**dict(visit)) for visit in json.visits])
        return Receipt(**receipt._asdict()), 202

    @routes.add("GET", "/profiles/<profile>/visits/<text:visit>", [Kind.EXTENSION], HTTP_200=VisitState)
    def read_visit(profile: str, visit: str) -> VisitState:
        """A visit's category, once it is classified."""
        return VisitState(**live.visit(profile, visit)._asdict())

    @routes.add("DELETE", "/profiles/<profile>/visits/<text:visit>", [Kind.EXTENSION], HTTP_204=None)
    def withdraw_visit(profile: str, visit: str) -> Response:
        """Take back a visit. One that the server does not have is no error, so it is safe to ask again."""
        live.withdraw(profile, visit)
        return Response(status=204)
