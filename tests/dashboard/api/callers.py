"""People, their extensions and their apps, set up as the Connections page would."""

from dataclasses import dataclass

import pandas as pd

from clickscape.pipeline.interests.live.classifying import Classifying
from clickscape.pipeline.interests.live.credentials import Kind

ODD_IDS = ["a/b", "/leading//and trailing/", "名前 🙂", "50%?#", "two\nlines"]
READERS = [*ODD_IDS, *(f"reader-{number}" for number in range(19))]
BUYERS = [f"buyer-{number}" for number in range(16)]
PAGES = {
    "chess": {"url": "https://a.example/chess", "title": "Chess openings and board game strategy"},
    "stars": {"url": "https://b.example/astronomy", "title": "Astronomy: telescopes, galaxies and stars"},
    "tennis": {"url": "https://c.example/tennis", "title": "Tennis tournament at Wimbledon"},
    "cancer": {"url": "https://d.example/cancer", "title": "Cancer treatment and chemotherapy"},
}


def events_of(visitor, paths, length=8):
    return [
        {"visitor": visitor, "time": f"2025-03-01T10:{step:02}:00Z", "url": f"https://shop.example/{paths[step % 3]}"}
        for step in range(length)
    ]


def shop_log():
    """Two kinds of visitor, and one who is too brief to cluster."""
    kinds = {("blog", "guides", "about"): READERS, ("shoes", "cart", "checkout"): BUYERS}
    visitors = [events_of(name, paths, 8 + at % 5) for paths, names in kinds.items() for at, name in enumerate(names)]
    return pd.DataFrame([event for events in (*visitors, events_of("brief", ["blog"], 1)) for event in events])


# What opens each route, and a body that it takes.
ROUTES = {
    "POST /pairings": ({Kind.PAIRING_CODE}, None),
    "DELETE /pairings/current": ({Kind.EXTENSION}, None),
    "POST /access-requests": ({Kind.APP_CODE}, {"app": "News"}),
    "GET /access-requests/current": ({Kind.APP}, None),
    "GET /profiles/<profile>": ({Kind.EXTENSION, Kind.APP}, None),
    "DELETE /profiles/<profile>": ({Kind.EXTENSION}, None),
    "GET /profiles/<profile>/export": ({Kind.EXTENSION}, None),
    "POST /profiles/<profile>/owner-links": ({Kind.EXTENSION}, None),
    "POST /profiles/<profile>/ranking": ({Kind.EXTENSION, Kind.APP}, {"links": [PAGES["chess"]]}),
    "POST /profiles/<profile>/visits": ({Kind.EXTENSION}, {"visits": [{"id": "new", **PAGES["chess"]}]}),
    "GET /profiles/<profile>/visits/<text:visit>": ({Kind.EXTENSION}, None),
    "DELETE /profiles/<profile>/visits/<text:visit>": ({Kind.EXTENSION}, None),
    "GET /datasets": ({Kind.ANALYSIS}, None),
    "GET /datasets/<dataset>/visitors/<text:visitor>": ({Kind.ANALYSIS}, None),
    "POST /datasets/<dataset>/scores": ({Kind.ANALYSIS}, {"events": events_of("new", ["shoes", "cart", "checkout"])}),
}


@dataclass
class Owner:
    id: str
    token: str

    @property
    def path(self):
        return f"/profiles/{self.id}"


class Api:
    def __init__(self, server, services, address="127.0.0.1"):
        self.client, self.live = server.test_client(), services.workspace.live
        self.client.environ_base["REMOTE_ADDR"] = address
        self.dataset = f"/datasets/{services.opening.id}"

    def __call__(self, method, path, secret=None, **options):
        headers = {"Authorization": f"Bearer {secret}"} if secret else {}
        return self.client.open(f"/api/v1{path}", method=method, headers=headers, **options)

    def issue(self, kind, profile=None):
        return self.live.credentials.issue(kind, profile).secret

    def revoke(self, secret):
        found = self.live.credentials.find(secret)
        self.live.credentials.revoke(found.id, found.profile or None)

    def owner(self, *pages):
        """Paired, and with a classified visit to each of `pages`, whose name is the visit's id."""
        profile = self.live.people.add("Someone").id
        owner = Owner(profile, self("POST", "/pairings", self.issue(Kind.PAIRING_CODE, profile)).json["token"])
        if pages:
            assert self.send(owner, [{"id": page, **PAGES[page]} for page in pages]).status_code == 202
            self.classify()
        return owner

    def app(self, owner, depth=None, categories=("Top",)):
        """An app's token, which is approved if it is given a `depth`."""
        token = self("POST", "/access-requests", self.issue(Kind.APP_CODE, owner.id), json={"app": "News"}).json[
            "token"
        ]
        if depth:
            self.live.consent.approve(owner.id, self.live.credentials.find(token).id, depth, categories)
        return token

    def credential(self, owner, kind):
        if kind == Kind.APP:
            return self.app(owner, depth=2)
        return self.issue(kind, None if kind == Kind.ANALYSIS else owner.id)

    def send(self, owner, visits):
        return self("POST", f"{owner.path}/visits", owner.token, json={"visits": visits})

    def classify(self):
        Classifying(self.live).step()


def refusal(response):
    """The status and the code, of an error in the one shape."""
    assert list(response.json) == ["error"]
    assert sorted(response.json["error"]) == ["code", "message"]
    return response.status_code, response.json["error"]["code"]
