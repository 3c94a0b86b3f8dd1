"""Which live profiles the requesting browser owns: all of them, unless the server is shared."""

from flask import Flask, Response, request

from clickscape.dashboard.links import see_other
from clickscape.dashboard.view import Services
from clickscape.pipeline.interests.live import GONE, Issued, Kind, Missing, Person, Refused

COOKIE = "clickscape-owner-{}"
COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow


def owner_path(secret: str) -> str:
    """Where an owner link leads, relative to the server's base address."""
    return f"owner/{secret}"


def owned(services: Services) -> list[Person]:
    return [person for person in services.workspace.live.people.all() if _owns(services, person.id)]


def own(services: Services, profile: str) -> Person:
    """The person, if this browser owns the profile. Raises the same Missing for another's as for an unknown one."""
    person = services.workspace.live.people[profile]
    if not _owns(services, profile):
        raise Missing(GONE)
    return person


def own_cookie(services: Services, profile: str) -> int | None:
    """The id of the credential by which this browser owns the profile."""
    secret = request.cookies.get(COOKIE.format(profile))
    found = services.workspace.live.credentials.find(secret) if secret else None
    return found.id if found and (found.kind, found.profile) == (Kind.OWNER, profile) else None


def remember(response: Response, issued: Issued) -> None:
    secure = request.is_secure or (request.origin or "").startswith("https:")
    name, path = COOKIE.format(issued.credential.profile), f"{request.script_root}/"
    response.set_cookie(
        name, issued.secret, max_age=COOKIE_SECONDS, path=path, secure=secure, httponly=True, samesite="Lax"
    )


def register(server: Flask, services: Services) -> None:
    @server.get(f"/{owner_path('<link>')}")
    def follow_owner_link(link: str) -> Response:
        credentials = services.workspace.live.credentials
        try:
            issued = credentials.claim(link, "Followed the extension’s link")
        except Refused:
            return see_other("/connections?link=spent")
        profile = issued.credential.profile
        response = see_other(f"/connections?profile={profile}")
        if own_cookie(services, profile):
            credentials.revoke(issued.credential.id, profile)
        else:
            remember(response, issued)
        return response


def _owns(services: Services, profile: str) -> bool:
    return not services.shared or own_cookie(services, profile) is not None
