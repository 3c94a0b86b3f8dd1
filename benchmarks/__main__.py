"""Run benchmarks and print their tables as Markdown."""

import argparse
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks import (
    analogies,
    classifier,
    cluster,
    crowd,
    faults,
    features,
    findings,
    fleets,
    kinds,
    labels,
    large_index,
    live,
    maps,
    outliers,
    page,
    personas,
    profiles,
    reading,
    robots,
    robustness,
    saved_model,
    scale,
    segments,
    shapes,
    speed,
)
from benchmarks.bench import Bench
from benchmarks.markdown import markdown
from clickscape.sample_data.simulator import DEMO_VISITORS

BENCHMARKS: dict[str, Callable[[Bench], dict[str, pd.DataFrame]]] = {
    "speed": speed.measure,
    "scale": scale.measure,
    "shapes": shapes.measure,
    "features": features.measure,
    "cluster": cluster.measure,
    "faults": faults.measure,
    "reading": reading.measure,
    "page": page.measure,
    "crowd": crowd.measure,
    "personas": personas.measure,
    "maps": maps.measure,
    "kinds": kinds.measure,
    "robustness": robustness.measure,
    "outliers": outliers.measure,
    "robots": robots.measure,
    "fleets": fleets.measure,
    "findings": findings.measure,
    "saved-model": saved_model.measure,
    "segments": segments.measure,
    "analogies": analogies.measure,
    "labels": labels.measure,
    "classifier": classifier.measure,
    "large-index": large_index.measure,
    "profiles": profiles.measure,
    "live": live.measure,
}


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)} (default: all)")
    add("--reference", type=Path, required=True, metavar="PATH", help="stock_pipeline.py, the baseline")
    add("--data", type=Path, metavar="DIR", help="the folder of real data, for benchmarks that read it")
    add("--visitors", type=int, default=DEMO_VISITORS, metavar="N", help="in each log (default: %(default)s)")
    add("--repeats", type=int, default=3, metavar="N", help="seeds, or timed runs (default: %(default)s)")
    add(
        "--largest",
        type=int,
        default=150_000,
        metavar="N",
        help="visitors that scale goes up to (default: %(default)s)",
    )
    add("--keep", type=Path, metavar="DIR", help="keep the simulated logs here, for later runs")
    options = parser.parse_intermixed_args()
    if unknown := set(options.names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark {min(unknown)}; choose from {', '.join(BENCHMARKS)}")
    if not options.reference.is_file():
        parser.error(f"there is no file {options.reference}")
    return options


def main() -> None:
    options = parse()
    with TemporaryDirectory(prefix="clickscape-benchmarks-") as scratch:
        (logs := options.keep or Path(scratch)).mkdir(parents=True, exist_ok=True)
        bench = Bench(
            options.reference, options.data, Path(scratch), options.visitors, options.repeats, logs, options.largest
        )
        for name in options.names or BENCHMARKS:
            for title, table in BENCHMARKS[name](bench).items():
                print(f"## {title}\n\n{markdown(table)}\n", flush=True)


if __name__ == "__main__":
    main()
