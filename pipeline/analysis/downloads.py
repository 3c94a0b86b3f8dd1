"""The two downloads that a user can ask for: the full directory, and the encoder. A worker of their own does them."""

from dataclasses import dataclass
from importlib.util import find_spec

from clickscape.pipeline import settings
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.pipeline.workspace.jobs import Job, Jobs
from clickscape.pipeline.workspace.worker import Download, DownloadDirectory, DownloadEncoder

DIRECTORY, ENCODER = "directory", "encoder"
TASKS: dict[str, Download] = {
    DIRECTORY: DownloadDirectory(settings.CURLIE_URL),
    ENCODER: DownloadEncoder(settings.ENCODER),
}
MEGABYTES = {DIRECTORY: 177, ENCODER: 24}  # known beforehand, as asking a server for them would be a request
EXTRA = ("huggingface_hub", "onnxruntime", "tokenizers")  # the packages of `clickscape[embeddings]`


@dataclass(frozen=True)
class Downloads:
    """Only `start` makes a request. A download goes on when its page is closed."""

    workspace: Workspace
    jobs: Jobs

    def in_use(self, name: str) -> bool:
        """Any imported ontology counts as the directory, so that a button never replaces one."""
        ontology = self.workspace.ontology
        return bool(ontology.encoder) if name == ENCODER else not ontology.about.starter

    def is_possible(self, name: str) -> bool:
        return name != ENCODER or all(map(find_spec, EXTRA))

    def job(self, name: str) -> Job | None:
        """The latest try at a download since the server started."""
        return self.jobs.named(f"download {name}")

    def running(self) -> list[str]:
        return [name for name in TASKS if (job := self.job(name)) and job.state == "working"]

    def start(self, name: str) -> None:
        if self.in_use(name):
            raise InputError("This workspace has that already. Reload the page.")
        self.jobs.named(f"download {name}", TASKS[name])

    def cancel(self, name: str) -> None:
        if (job := self.job(name)) and job.state == "working":
            job.state = "cancelled"

    def turn_off_encoder(self) -> None:
        self.workspace.ontology.use_encoder(None)
