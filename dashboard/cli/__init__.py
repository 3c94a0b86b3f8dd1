"""The `clickscape` command. Each subcommand's module is imported only when it runs."""

import importlib
import sys
from collections.abc import Sequence

from clickscape.dashboard.cli.arguments import parse
from clickscape.pipeline.errors import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    options = parse(sys.argv[1:] if arguments is None else arguments)
    try:
        importlib.import_module(f"{__name__}.{options.command}").run(options)
    except InputError as error:
        print(f"clickscape: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
