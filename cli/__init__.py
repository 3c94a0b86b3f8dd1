"""The `clickscape` command. Each subcommand's module is imported only when it runs."""

import atexit
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence

from clickscape.cli.arguments import parse
from clickscape.pipeline.errors import InputError

COLLECT_EVERY = 50_000  # new objects; at the default of 700, importing the libraries is a fifth slower
ENVIRONMENT = {  # read by the libraries as they load, and left alone where the user has set it
    "OPENBLAS_NUM_THREADS": "1",  # stages run side by side, and idle threads of BLAS would spin beside them
    "ARROW_DEFAULT_MEMORY_POOL": "system",  # so that NumPy can use the memory that Arrow frees
}


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # names and help can hold any character, and a console cannot
    options = parse(sys.argv[1:] if arguments is None else arguments)
    for name, value in ENVIRONMENT.items():
        os.environ.setdefault(name, value)
    gc.set_threshold(COLLECT_EVERY)
    atexit.register(gc.freeze)  # spares the exit a last walk over every object
    try:
        importlib.import_module(f"{__name__}.{options.command}").run(options)  # noqa: TID251 (a module of this package)
    except InputError as error:
        print(f"clickscape: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
