"""The commands and their options."""

import argparse
import re
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from clickscape.pipeline.settings import (
    ALGORITHMS,
    CLASSIFIERS,
    CURLIE_URL,
    ENCODER,
    LABEL_METHODS,
    OUTLIER_SCORES,
    PERIODS,
    PROJECTIONS,
    SCHEMES,
    SHORT_TERM_DAYS,
    WEIGHTINGS,
    Settings,
)


def build_parser() -> tuple[argparse.ArgumentParser, dict[str, argparse.ArgumentParser]]:
    parser = argparse.ArgumentParser(
        prog="clickscape",
        description="See which kinds of visitors a site has, from its event log.",
        epilog="With no command, clickscape serves. With no file either, it opens the simulated demo.",
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    serve = commands.add_parser("serve", help="open the dashboard")
    _add_input(serve)
    serve.add_argument("--port", type=int, default=8050, help="default: %(default)s")
    serve.add_argument("--host", default="127.0.0.1", help="any but loopback needs a password (default: %(default)s)")
    serve.add_argument("--prefix", type=_prefix, default="", metavar="PATH", help="behind a proxy, as in /clickscape")
    serve.add_argument("--fetch-pages", action="store_true", help="fetch the page of a visit that has only a URL")
    serve.add_argument("--no-browser", action="store_true", help="do not open a browser")

    analyze = commands.add_parser("analyze", help="write the clusters and outliers as files")
    _add_input(analyze)
    analyze.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write to")
    analyze.add_argument("--labels", type=Path, metavar="FILE", help="a CSV of visitor,label: predict the rest")
    analyze.add_argument("--label-method", choices=LABEL_METHODS, help="default: recommended")
    analyze.add_argument("--scheduler", metavar="ADDRESS", help="work on a Dask cluster, as in tcp://HOST:8786")
    analyze.add_argument("--refine-map", action="store_true", default=None, help="take longer for a truer x and y")
    _add_goal(analyze)
    _add_saved_model(analyze)
    _add_model(analyze)
    _add_settings(analyze)

    report = commands.add_parser("report", help="write one offline HTML file to send to others")
    _add_input(report)
    report.add_argument("--out", type=Path, required=True, metavar="OUT.html", help="the file to write")
    report.add_argument("--real-ids", action="store_true", help="show visitors’ ids, and not aliases")
    report.add_argument("--sensitive", action="store_true", help="include health, religion, sexuality and politics")
    report.add_argument("--hide", action="append", default=[], metavar="NAME", help="hide this page, section or event")
    report.add_argument("--preview", action="store_true", help="list what it would hide and name, and write nothing")
    _add_goal(report)
    _add_saved_model(report)
    _add_model(report)
    _add_settings(report)

    evaluate = commands.add_parser("evaluate", help="compare the models on a log")
    _add_input(evaluate)
    known = evaluate.add_mutually_exclusive_group()
    known.add_argument("--labels", type=Path, metavar="FILE", help="a CSV of visitor,label to score the models on")
    known.add_argument("--attribute", metavar="NAME", help="or a column of the log to score them on")
    _add_settings(evaluate)

    _add_ontology(commands.add_parser("ontology", help="import, download or describe the categories of interests"))
    _add_classify(commands.add_parser("classify", help="write the category of each page as CSV"))
    _add_profile(commands.add_parser("profile", help="write the interests in a browser history as JSON"))
    _add_key(commands.add_parser("key", help="make, list or revoke keys to the HTTP API’s datasets"))
    return parser, commands.choices


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser, commands = build_parser()
    if arguments and arguments[0] in ("-h", "--help"):
        return parser.parse_args(arguments)
    first = arguments[0] if arguments else ""
    at = first.startswith("--workspace") + (first == "--workspace")  # the one option that may precede a command
    named = len(arguments) > at and arguments[at] in commands
    command, rest = (arguments[at], [*arguments[:at], *arguments[at + 1 :]]) if named else ("serve", arguments)
    return commands[command].parse_intermixed_args(rest, argparse.Namespace(command=command))


def chosen_options(options: argparse.Namespace) -> dict[str, Any]:
    given = {field.name: getattr(options, field.name, None) for field in fields(Settings)}
    return {name: value for name, value in given.items() if value is not None}


def goal_options(options: argparse.Namespace) -> dict[str, Any]:
    return {"goal": options.goal, "steps": options.step, "before_funnel": options.before_funnel}


def reading_options(options: argparse.Namespace) -> dict[str, Any]:
    """How the event files are to be read, by the fields of `Choices`."""
    named = {name: getattr(options, name) for name in ("dates", "encoding", "log_format")}
    return {"columns": dict(options.column), **named}


def _add_input(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="CSV, JSON, JSON Lines or Parquet")
    parser.add_argument("--index", metavar="URL", help="Elasticsearch or OpenSearch, as http(s)://HOST:PORT/INDEX")
    parser.add_argument("--url-filter", default="", metavar="PATTERN", help="keep the index's URLs like '*/shop/*'")
    parser.add_argument(
        "--column",
        action="append",
        type=_role_and_name,
        default=[],
        metavar="ROLE=NAME",
        help="name a column that is not recognised, as in visitor=account_no",
    )
    parser.add_argument("--dates", choices=("day-first", "month-first"), help="how to read a date such as 01/02/2024")
    parser.add_argument("--log-format", metavar="FORMAT", help="a server log's nginx log_format or Apache LogFormat")
    _add_encoding(parser)
    _add_workspace(parser)


def _add_encoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--encoding", metavar="NAME", help="of the text files, as in windows-1252 (default: UTF-8)")


def _add_workspace(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--workspace",
        type=Path,
        metavar="DIR",
        help="where state lives (default: CLICKSCAPE_WORKSPACE, or your data folder)",
    )


def _add_ontology(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("action", choices=("import", "download", "info", "starter"), help="starter deletes the imported ontology")
    add("path", nargs="?", type=Path, metavar="PATH", help="a DMOZ dump, Curlie's archive, a folder tree or a TSV")
    add("--url", help=f"what to download (default: {CURLIE_URL})")
    add("--include", action="append", type=str.lower, choices=("world", "regional", "adult"), help="keep this branch")
    add("--depth", type=int, metavar="N", help="keep N levels below Top, and move deeper entries up")
    _add_encoding(parser)
    _add_workspace(parser)


def _add_classify(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("pages", type=Path, metavar="PAGES.jsonl", help="one JSON object a line, with url and title, text or html")
    add("--out", type=Path, required=True, metavar="OUT.csv", help="the file to write")
    add("--method", choices=CLASSIFIERS, default="recommended", help="knn is the paper's (default: %(default)s)")
    add("--encoder", nargs="?", const=ENCODER, metavar="NAME_OR_FOLDER", help="add an ONNX model (alone: %(const)s)")
    _add_encoding(parser)
    _add_workspace(parser)


def _add_profile(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("history", type=Path, metavar="HISTORY", help="Chrome's History, places.sqlite, a Takeout export or a CSV")
    add("--out", type=Path, required=True, metavar="OUT.json", help="the file to write")
    add("--weighting", choices=WEIGHTINGS, default="vote", help="what a visit adds: its page's vote (default), or one")
    add("--period", choices=PERIODS, default="long", help=f"all of it (default), or its last {SHORT_TERM_DAYS} days")
    add("--since", metavar="DATE", help="the first day, as in 2025-03-01")
    add("--until", metavar="DATE", help="the last day")
    add("--sensitive", action="store_true", help="include health, religion, sexuality and politics")
    _add_encoding(parser)
    _add_workspace(parser)


def _add_key(parser: argparse.ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--name", default="", help="what the new key is for")
    add("--list", action="store_true", help="list the keys’ numbers, dates and names")
    add("--revoke", type=int, metavar="NUMBER", help="revoke a key")
    _add_workspace(parser)


def _add_goal(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--goal", default="", metavar="TEXT", help="an event's name, a URL path, or none (default: an obvious one)")
    add("--step", action="append", metavar="TEXT", help="a step before the goal; repeat it in order (default: found)")
    add("--before-funnel", action="store_true", help="cluster on what visitors do before the funnel")
    add(
        "--segment",
        action="append",
        type=_name_and_definition,
        default=[],
        metavar="NAME=DEFINITION",
        help="a group to count too, as in 'Abandoners=did add_to_cart and did not purchase'; repeat it for more",
    )


def _add_saved_model(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--save-model", type=Path, metavar="FILE", help="keep the clusters and their names, to apply to other logs")
    add("--use-model", type=Path, metavar="FILE", help="give the visitors the clusters of a saved model")


def _add_model(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", metavar="NAME", help="recommended (default), binary, FB-1, FB-1-5/300, NN-80, …")
    add("--projection", choices=PROJECTIONS, help="default: tsne")
    add("--outlier-score", choices=OUTLIER_SCORES, help="distance is the paper's (default: recommended)")
    add("--scheme", choices=SCHEMES, help="how events become tokens (default: C for the paper's models)")


def _add_settings(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--k", type=int, metavar="N", help="the number of clusters (default: the recommended one)")
    add("--min-events", type=int, metavar="N", help="set briefer visitors aside (default: 5, or the median if lower)")
    add("--keep-tracker-events", action="store_true", default=None, help="count events such as session_start too")
    add("--keep-automated", action="store_true", default=None, help="cluster robots and fleets with everyone else")
    add("--algorithm", choices=ALGORITHMS, help="default: kmeans")
    add("--include", metavar="REGEX", help="keep only events whose URL matches")
    add("--exclude", metavar="REGEX", help="drop events whose URL matches")
    add("--since", metavar="DATE", help="keep only events from this day on, as 2024-03-14 (UTC)")
    add("--until", metavar="DATE", help="keep only events up to the end of this day")
    add("--session-minutes", type=int, metavar="N", help="end sessions after N idle minutes, whatever their ids say")
    add("--url-clusters", type=int, metavar="N", help="for schemes B, D and E (default: 8)")
    for name, effect in (("pauses", "pause tokens"), ("contraction", "dropping of repeats"), ("phrases", "NN phrases")):
        add(f"--no-{name}", dest=name, action="store_false", default=None, help=f"turn off {effect}")


def _prefix(text: str) -> str:
    prefix = f"/{text.strip('/')}".rstrip("/")
    if not re.fullmatch(r"(/[\w~-][\w.~-]*)*", prefix, re.ASCII):
        raise argparse.ArgumentTypeError(f"write a path such as /clickscape, not “{text}”")
    return prefix


def _name_and_definition(text: str) -> tuple[str, str]:
    name, _, definition = text.partition("=")
    if not (name.strip() and definition):
        raise argparse.ArgumentTypeError(f"write NAME=DEFINITION, as in 'Buyers=did purchase', not “{text}”")
    return name.strip(), definition


def _role_and_name(text: str) -> tuple[str, str]:
    role, _, name = text.partition("=")
    if not name:
        raise argparse.ArgumentTypeError(f"write ROLE=NAME, as in visitor=account_no, not “{text}”")
    return role.strip().lower(), name
