"""What the Connections page asks before it revokes or erases."""

from clickscape.dashboard.components.confirmation import ask
from clickscape.dashboard.components.connections.parts import action
from clickscape.pipeline.interests.live import Kind, Live, Person
from clickscape.pipeline.wording import counted

WAYS_BACK = {
    "app": "It would need a new app code to ask again.",
    "browser": "It would have to connect again through the extension. The profile’s visits stay.",
    "key": "Scripts that use it would need a new one.",
}


def ask_to_revoke(noun: str, name: str, confirmed: list[object]) -> None:
    """`confirmed` holds the arguments of the action that revokes it."""
    button = action(f"Revoke this {noun}", *confirmed, kind="destructive")
    ask(f"Revoke {name}?", f"This ends the access of 1 {noun}, and cannot be undone. {WAYS_BACK[noun]}", button)


def ask_to_erase(live: Live, person: Person) -> None:
    visits = counted(sum(live.visits.counts(person.id)), "visit")
    browsers = counted(len(live.credentials.listed(Kind.EXTENSION, person.id)), "paired browser")
    apps = counted(len(live.consent.apps(person.id)), "app")
    warning = f"This erases {visits} and all else that is held, and shuts out {browsers} and {apps}. It is final."
    ask(f"Erase {person.name}?", warning, action("Erase this profile", "erase", person.id, kind="destructive"))
