"""Retentioneering's clustering of a simulated CSV. It runs in an environment of its own: EVENTS.csv OUT.csv K-K."""

import sys

import pandas as pd


def main(source: str, out: str, ks: str) -> None:
    from retentioneering import Eventstream

    events = pd.read_csv(source, usecols=["vid", "timeCreate", "eventType", "pageUrl", "selector"], dtype=str)
    page = events["pageUrl"].str.replace(r"^\w+://[^/]*|[?#].*", "", regex=True).str.replace(r"\d+", "0", regex=True)
    element = events["selector"].str.replace(r".*\s", "", regex=True)
    stream = pd.DataFrame(
        {
            "user_id": events["vid"],
            "event": events["eventType"] + " " + element.fillna(page),
            "timestamp": pd.to_datetime(events["timeCreate"], format="ISO8601"),
        }
    )
    found = Eventstream(stream).cluster_analysis_data([{"metric": "event_count_bulk"}], method_args={"n_clusters": ks})
    found["cluster_labels"].rename_axis("visitor").rename("cluster").to_csv(out)


if __name__ == "__main__":
    main(*sys.argv[1:])
