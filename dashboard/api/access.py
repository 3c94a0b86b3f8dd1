"""Routes that give out and end credentials: pairing, owner links and apps' requests."""

from flask import Response
from pydantic import BaseModel, Field

from clickscape.dashboard.api.authentication import bearer, caller
from clickscape.dashboard.api.routes import Body, Routes
from clickscape.dashboard.components.connections.ownership import owner_path
from clickscape.pipeline.interests.live import LONGEST_NAME, LONGEST_PURPOSE, Kind, Live, State


class ProfileId(BaseModel):
    id: str


class NamedProfile(ProfileId):
    name: str


class Browser(BaseModel):
    name: str = Field("", description=f"What the owner sees it listed as. Cut to {LONGEST_NAME} characters.")


class Pairing(BaseModel):
    token: str = Field(description="The extension token. It is shown only this once.")
    profile: NamedProfile


class OwnerLink(BaseModel):
    path: str = Field(description="Relative to the server's base address.")


class AccessRequest(Body):
    app: str = Field(min_length=1, max_length=LONGEST_NAME, description="The name that the owner sees.")
    purpose: str | None = Field(None, max_length=LONGEST_PURPOSE)


class PendingAccess(BaseModel):
    token: str = Field(description="The app token. It is shown only this once.")
    profile: ProfileId
    state: State


class Access(BaseModel):
    state: State
    depth: int | None = Field(description="The levels shared, below Top. Null unless approved.")
    categories: tuple[str, ...] | None = Field(description="The branches shared. Null unless approved.")


def register(routes: Routes, live: Live) -> None:
    @routes.add("POST", "/pairings", [Kind.PAIRING_CODE], HTTP_201=Pairing)
    def pair(query: Browser) -> tuple[Pairing, int]:
        """Exchange a pairing code for an extension token."""
        issued = live.credentials.pair(bearer(), query.name)
        person = live.people[issued.credential.profile]
        return Pairing(token=issued.secret, profile=NamedProfile(id=person.id, name=person.name)), 201

    @routes.add("DELETE", "/pairings/current", [Kind.EXTENSION], HTTP_204=None)
    def unpair() -> Response:
        """End the extension token that makes this request. The profile and its visits stay."""
        live.credentials.revoke(caller().id, caller().profile)
        return Response(status=204)

    @routes.add("POST", "/profiles/<profile>/owner-links", [Kind.EXTENSION], HTTP_201=OwnerLink)
    def make_owner_link(profile: str) -> tuple[OwnerLink, int]:
        """Make a one-use link that opens the Connections page as the profile's owner."""
        return OwnerLink(path=owner_path(live.credentials.issue(Kind.OWNER_LINK, profile).secret)), 201

    @routes.add("POST", "/access-requests", [Kind.APP_CODE], HTTP_201=PendingAccess)
    def request_access(json: AccessRequest) -> tuple[PendingAccess, int]:
        """Exchange an app code for an app token, which opens the profile once its owner approves."""
        secret, token = live.consent.request(bearer(), json.app, json.purpose)
        return PendingAccess(token=secret, profile=ProfileId(id=token.profile), state="pending"), 201

    @routes.add("GET", "/access-requests/current", [Kind.APP], HTTP_200=Access)
    def read_access() -> Access:
        """The owner's answer to this app."""
        return Access.model_validate(live.consent.app(caller().id), from_attributes=True)
