"""A workspace's live profiles: `Workspace.live`."""

from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

import pandas as pd

from clickscape.pipeline.interests.live.consent import Consent
from clickscape.pipeline.interests.live.credentials import Credentials
from clickscape.pipeline.interests.live.database import TABLES, Database, Missing, storable
from clickscape.pipeline.interests.live.edits import Edits
from clickscape.pipeline.interests.live.export import everything
from clickscape.pipeline.interests.live.people import People
from clickscape.pipeline.interests.live.reading import PAGE_COLUMNS, Reader, corrected, page_table
from clickscape.pipeline.interests.live.sharing import ranked, shared_part
from clickscape.pipeline.interests.live.visits import Visits
from clickscape.pipeline.interests.ontology.store import Ontology
from clickscape.pipeline.interests.profiles.profile import Profile
from clickscape.pipeline.interests.profiles.store import ProfileStore
from clickscape.pipeline.settings import Lens
from clickscape.pipeline.wording import counted


class VisitState(NamedTuple):
    state: Literal["queued", "classified"]
    category: str | None = None
    score: float | None = None


class Live:
    """Whatever takes a profile's id raises Missing if there is no such profile."""

    def __init__(self, file: Path, ontology: Ontology, common: ProfileStore) -> None:
        self.database, self.ontology = Database(file), ontology
        self.people = People(self.database)
        self.credentials = Credentials(self.database)
        self.visits = Visits(self.database)
        self.consent = Consent(self.database)
        self.edits = Edits(self.database, common)
        self._reader = Reader(self.database)

    def profile(self, profile: str, lens: Lens | None = None) -> Profile:
        """As its owner sees it. By default it is long-term, and sensitive topics are hidden."""
        browsing = self._reader.browsing(profile, self.edits.corrections(profile))
        return Profile.of(browsing, replace(lens or Lens(), pruned=self.edits.pruned(profile)))

    def visit(self, profile: str, visit: str) -> VisitState:
        key = profile, storable(visit)
        if self.database.rows("SELECT 1 FROM queue WHERE profile = ? AND id = ?", *key):
            return VisitState("queued")
        page = "SELECT page FROM visits WHERE profile = ? AND id = ?"
        rows = self.database.rows(f"SELECT number, {PAGE_COLUMNS} FROM pages WHERE number = ({page})", *key)
        for found in corrected(page_table(rows), self.edits.corrections(profile)).itertuples():
            return VisitState("classified", found.category, found.score)
        raise Missing("There is no such visit.")

    def withdraw(self, profile: str, visit: str) -> None:
        """Take back a visit, as if it had never been sent."""
        self.visits.remove(profile, visit)
        self._reader.forget(profile)

    def read_by(self, app: int) -> Profile:
        """As the app with this token's id may see it. The read is logged. Raises NotApproved."""
        return self._shared(app, "Read the profile")

    def ranked_for(self, app: int, links: pd.DataFrame) -> pd.DataFrame:
        """See `ranked`; the index is kept. The read is logged. Raises NotApproved."""
        return ranked(links, self._shared(app, f"Ranked {counted(len(links), 'link')}").tree, self.ontology)

    def ranked(self, profile: str, links: pd.DataFrame) -> pd.DataFrame:
        """For the owner's own extension."""
        return ranked(links, self.profile(profile).tree, self.ontology)

    def export(self, profile: str) -> dict[str, Any]:
        return everything(self.database, profile)

    def erase(self, profile: str) -> None:
        """When it returns, no byte of the person is left in the workspace."""
        with self.database.writing(profile) as database:
            for table in TABLES:
                database.execute(
                    f"DELETE FROM {table} WHERE {'id' if table == 'people' else 'profile'} = ?", (profile,)
                )
        self._reader.forget(profile)
        self.database.rebuild()

    def _shared(self, identifier: int, action: str) -> Profile:
        app = self.consent.admit(identifier, action)
        return shared_part(self.profile(app.profile), app.depth or 0, app.categories or ())
