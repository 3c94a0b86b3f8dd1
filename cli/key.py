"""`clickscape key`."""

import argparse
from datetime import UTC, datetime

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.interests.live import Kind
from clickscape.pipeline.workspace.folder import Workspace


def run(options: argparse.Namespace) -> None:
    credentials = Workspace(options.workspace).live.credentials
    if options.list:
        for key in credentials.listed(Kind.ANALYSIS):
            print(f"{key.id}\t{datetime.fromtimestamp(key.created, UTC):%Y-%m-%d}\t{key.label}")
    elif options.revoke is not None:
        if options.revoke not in [key.id for key in credentials.listed(Kind.ANALYSIS)]:
            raise InputError(f"There is no key {options.revoke}. `clickscape key --list` shows their numbers.")
        credentials.revoke(options.revoke)
    else:
        print(credentials.issue(Kind.ANALYSIS, label=options.name).secret)
