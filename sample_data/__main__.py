"""Write a simulated event log, and beside it each visitor's true persona."""

import argparse
from pathlib import Path

from clickscape.sample_data.files import WRITERS, write_simulation
from clickscape.sample_data.simulator import DEMO_SITE, DEMO_VISITORS
from clickscape.sample_data.sites import SITES


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m clickscape.sample_data", description=__doc__)
    parser.add_argument("out", type=Path, metavar="OUT", help=f"a file name that ends in {', '.join(WRITERS)}")
    parser.add_argument("--visitors", type=int, default=DEMO_VISITORS, help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=0, help="default: %(default)s")
    parser.add_argument("--site", choices=SITES, default=DEMO_SITE, help="default: %(default)s")
    options = parser.parse_args()
    try:
        truth = write_simulation(options.out, options.visitors, options.seed, options.site)
    except (ValueError, OSError) as error:
        parser.error(str(error))
    print(f"Wrote the events of {options.visitors:,} simulated visitors to {options.out}, and the truth to {truth}")


if __name__ == "__main__":
    main()
