"""Which folders and subdomains, such as /de and de.shop.com, are languages: those that mirror another's pages."""

from collections.abc import Collection

import pandas as pd

from clickscape.pipeline.engine.arrays import on_distinct

CODE = (
    "(?:ar|bg|bn|br|ca|cn|cs|cz|da|de|dk|el|en|es|et|fa|fi|fr|gr|he|hi|hr|hu|id|is|it|ja|jp|ko|kr|lt|lv|ms|nb|nl|no"
    "|pl|pt|ro|ru|se|sk|sl|sr|sv|th|tr|tw|ua|uk|us|vi|zh)"
)
REGION = r"[-_](?:[a-z]{2}|han[st]|latn|cyrl)"
FOLDER, SUBDOMAIN = rf"(?i)^/+({CODE}(?:{REGION})?)(?:/|$)", rf"^({CODE}(?:{REGION})?\.)(.+\.)"
ALSO_A_WORD = r"^(?:/?(?:hr|it|id|is|no|us|hi|ms|cs)(?:[-_]\w+)?\.?)+$"  # as in /hr, it.x.com and /hi-fi
MIRRORED_SHARE = 0.5  # of a language's pages, by their traffic; /hr and /it may both have a page called contact


def find_languages(parts: pd.DataFrame, traffic: pd.Series) -> pd.Index:
    """The languages among some URLs, as `/de` or `de.`. `parts` is from `split_up`, and `traffic` weighs its rows."""
    folder, subdomain = possible_languages(parts)
    if not ((folder != "") | (subdomain != "")).any():
        return pd.Index([], "str")
    bare = without_languages(parts, {*folder.unique(), *subdomain.unique()})
    path = bare["path"].str.lower().str.strip("/")
    pages = pd.DataFrame({"language": subdomain + folder, "page": bare["host"] + "/" + path, "deep": path != ""})
    pages = pages.assign(traffic=traffic * pages["deep"]).groupby(["language", "page"], as_index=False).sum()
    # Departments have pages of the same names too, so /hr and /it are no evidence for each other.
    doubtful = pages["language"].str.contains(ALSO_A_WORD)
    mirrored = pages["page"].duplicated(keep=False) & (~doubtful | pages["page"].isin(pages["page"][~doubtful]))
    pages["mirrored"] = pages["traffic"] * mirrored
    totals = pages.groupby("language")[["traffic", "mirrored"]].sum().drop("", errors="ignore")
    plain = ~totals.index.str.contains(ALSO_A_WORD)
    sure = (totals["mirrored"] > MIRRORED_SHARE * totals["traffic"]) | (plain & totals.index.str.contains("[-_]"))
    # Any section's front page would mirror the home page, so that counts only on a site that has languages.
    found = totals.index[sure | ((totals["traffic"] == 0) & plain & sure.any())]
    return pd.Index(sorted({mark for marks in found for mark in marks.replace("./", ". /").split()}), "str")


def without_languages(parts: pd.DataFrame, languages: Collection[str]) -> pd.DataFrame:
    if not len(languages):
        return parts
    folder, subdomain = (marks.isin(languages) for marks in possible_languages(parts))
    return parts.assign(
        path=parts["path"].mask(folder, parts["path"][folder].str.replace(FOLDER, "/", regex=True)),
        host=parts["host"].mask(subdomain, parts["host"][subdomain].str.replace(SUBDOMAIN, r"\2", regex=True)),
    )


def possible_languages(parts: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """Each URL's folder and subdomain that could be a language, or an empty text."""
    start = parts["path"].where(parts["path"].str.contains(FOLDER.replace("/+(", "/+(?:")), "")
    start = start.str.replace(r"(?s)^(/+[^/]{0,8}).*", r"\1", regex=True)
    folder = on_distinct(start, lambda few: ("/" + few.str.extract(FOLDER)[0].str.lower()).fillna(""))
    return folder, on_distinct(parts["host"], lambda few: few.str.extract(SUBDOMAIN)[0].fillna(""))
