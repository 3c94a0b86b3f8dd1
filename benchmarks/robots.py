"""How well robots are told from people when user agents are hidden, and how many people are taken for robots."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from benchmarks.bench import Bench
from clickscape.pipeline.behaviour.robots.score import SURE
from clickscape.pipeline.behaviour.stages import automation
from clickscape.pipeline.engine.run import Run
from clickscape.pipeline.ingest.log.batches import BatchedLog
from clickscape.pipeline.ingest.read import read_events
from clickscape.pipeline.settings import Settings
from clickscape.sample_data import SITES

LABELLED = ("blogs_2016", "small_site")  # with one browser's agent for everyone, and the truth by address
WITH_AGENTS = "events/apache_access.log.gz"
SHOP = "events/ga4_store_2020.parquet"
UNLABELLED = {  # each with the columns that must be named
    "events/panel_browsing.csv.gz": None,
    "events/e-shop_clothing_2008.csv.zip": {"visitor": "session ID", "event": "page 2 (clothing model)"},
    "truth/pisa_climate.csv.gz": None,
    "truth/onboarding.csv.gz": None,
    "truth/hdfs_blocks.csv.gz": None,
}


def measure(bench: Bench) -> dict[str, pd.DataFrame]:
    tables = {"Robots: simulated visitors": _simulated(bench)}
    if bench.data:
        tables["Robots: server logs, agents hidden"] = _servers(bench.data)
        tables["Robots: other real logs"] = _others(bench.data)
    return tables


def _automated(log: BatchedLog) -> np.ndarray:
    return Run("robots", lambda: log, Settings())[automation].scores["automated"].to_numpy()


def _removed(automated: np.ndarray | pd.Series) -> str:
    return f"{(automated >= SURE).sum():,} of {len(automated):,}"


def _simulated(bench: Bench) -> pd.DataFrame:
    parts = []
    for site in SITES:
        for seed in range(bench.repeats):
            events, truth = bench.simulated(site, seed)
            log = read_events([events])
            kind = truth.set_index("visitor")["oddity"].replace("", "ordinary")[log.visitors]
            parts.append(pd.DataFrame({"Kind": kind, "automated": _automated(log)}))
    scores = pd.concat(parts).groupby("Kind")["automated"]
    return scores.agg(Removed=_removed, Lowest="min", Highest="max").reset_index()


def _servers(data: Path) -> pd.DataFrame:
    rows = []
    for name in LABELLED:
        log = read_events([data / "truth" / f"{name}.log.xz"])
        truth = pd.read_csv(data / "truth" / f"{name}_truth.csv.gz", index_col="address")["robot"]
        rows.append(_server(name, log, truth[_clients(log)["address"]].to_numpy(bool)))
    log = read_events([data / WITH_AGENTS], attributes=())
    hidden = log.having(clients=log.clients.assign(agent="Mozilla/5.0", crawler=False))
    truth = _clients(log)["crawler"] | (_clients(log)["agent"] == "-")
    return pd.DataFrame([*rows, _server("apache_access", hidden, truth.to_numpy())])


def _clients(log: BatchedLog) -> pd.DataFrame:
    return log.clients.set_index("visitor").loc[log.visitors]


def _server(name: str, log: BatchedLog, robot: np.ndarray) -> dict[str, str | float]:
    """A page is any request but one for a static file. A browser fetched a style or script and sent referrers."""
    events, clients, automated = log.whole, _clients(log), _automated(log)
    referred = np.bincount(events.owner, (events.catalog["referrer"] != "").to_numpy()[events.code]) / log.lengths
    styled = (clients["styles"] + clients["scripts"] > 0).to_numpy()
    baseline = (1 - referred) + ~styled + 2 * (clients["robots_txt"] > 0).to_numpy()
    row: dict[str, str | float] = {"Log": name}
    for who, rows in {"3 or more pages": log.lengths >= 3, "all": log.lengths > 0}.items():
        row[f"AUC, {who}"] = roc_auc_score(robot[rows], automated[rows])
        row[f"Baseline, {who}"] = roc_auc_score(robot[rows], baseline[rows])
    browser = ~robot & styled & (referred > 0) & (clients["files_referred"] > 0).to_numpy()
    return row | {
        "Declared robots removed": _removed(automated[robot]),
        "Browsers removed": _removed(automated[browser]),
    }


def _others(data: Path) -> pd.DataFrame:
    shop = read_events([data / SHOP])
    events, automated = shop.whole, _automated(shop)
    buyers = np.unique(events.owner[(events.catalog["name"] == "purchase").to_numpy()[events.code]])
    scores = {Path(SHOP).name: automated, "its buyers": automated[buyers]}
    scores |= {Path(name).name: _automated(read_events([data / name], named)) for name, named in UNLABELLED.items()}
    return pd.DataFrame(
        [{"Log": name, "Removed": _removed(each), "Highest": each.max()} for name, each in scores.items()]
    )
