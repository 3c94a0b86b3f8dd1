"""Error pages, known by their titles, since a tracker reports them as ordinary page views."""

import re

import numpy as np
import pandas as pd

from clickscape.pipeline.engine.texts import Texts, row_numbers
from clickscape.pipeline.privacy.scrubber import matches

TITLE_BREAK = r"\s{1,9}[|·•–—-]\s+|\s{0,9}::\s*"  # between the parts of a title, such as the page's name and the site's
LONGEST_TITLE = 200  # characters; an error page's is far shorter
_WORD, _STATUS = "(?:http|error|fehler|erreur|erro|errore|ошибка):? ", "(?:40[0134]|410|429|50[0234]|52[0-6])"
_CODE = f"(?:(?:{_WORD}|#)?{_STATUS}(?: error)?)"
_THING = r"(?:(?:the|this|that|requested) )*(?:page|product|article|file|content|url|item|site|service|resource|object)"
_SOUGHT = r"(?: you(?: are|.re| were)? (?:looking for|requested))?"
_PHRASES = (
    rf"(?:{_THING} )?(?:was |is )?not found|nothing found|whoops, our bad"
    rf"|{_THING} (?:is )?(?:temporarily )?(?:unavailable|not available)"
    rf"|{_THING}{_SOUGHT} (?:(?:can.?t|cannot|can not|could not|couldn.?t) be found|(?:does not|doesn.?t) exist)"
    r"|(?:(?:internal )?server|application|unexpected|runtime) error|error(?: page)?|an error (?:has )?occurred"
    r"|something went wrong|access denied|forbidden|bad (?:gateway|request)|gateway time-?out"
    r"|unauthori[sz]ed|too many requests|connection timed out"
    r"|(?:seite )?(?:wurde )?nicht gefunden|fehler|page (?:non trouvée|introuvable|indisponible)|erreur"
    r"|página (?:no|não) encontrada|pagina (?:non trovata|niet gevonden)|stránka (?:nebyla )?nenalezena"
    r"|nie znaleziono strony|strona nie (?:została znaleziona|istnieje)|страница не найдена|sidan hittades inte"
    r"|sayfa bulunamad.|ページが見つかりません(?:でした)?|页面未找到|页面不存在|페이지를 찾을 수 없습니다"
)
_GAP = r"[\s:,.!()-]{0,5}"
# A whole part of the title must say so: “How to fix a 404 error” is an article.
# A number alone says so only at the start or if it is 404, as “Invoice - 500” is none.
_ERROR = (
    rf"(?:(?:oops|(?:we.re )?sorry){_GAP}(?:but )?)?(?P<error>(?:{_CODE}{_GAP})?(?:{_PHRASES})(?:{_GAP}{_CODE})?\)?"
    rf"|{_WORD}{_STATUS}|{_STATUS} error|^{_STATUS}|404)(?:[.!]+1?| at /\S*)?"
)
_BREAK = rf"{TITLE_BREAK}|\||\s[»~/]\s"
ERROR_TITLE = rf"(?i)(?:^|{_BREAK}){_ERROR}(?:$|{_BREAK})"
# A colon is too weak a break for the other phrases: “Python: runtime error” is an article.
_BESIDE_COLON = r"(?i)^(?:[^:]+: (page not found)|(page not found): [^:]+)$"
# Where a site keeps things that have titles of their own, as a folder, a host's name or a part of a title.
_LIBRARY = re.compile(
    r"(?i)\b(?:glossary|wiki(?:pedia)?|dictionary|definitions?|terms|docs?|documentation|reference|kb|knowledge.?base"
    r"|help|support|faq|learn(?:ing)?|guides?|tutorials?|blog|articles?|posts?|news|questions|tags?|products?|books?"
    r"|films?|movies?|titles?|albums?|games?|(?:status|error).?codes?|http.?status|20\d\d)\b"
)
# A part of a site may have an error page of its own, as in /docs/404.html.
_OWN_ERROR_PAGE = re.compile(r"^(?:/[^/]*){0,2}/(?:\d+|(?:page.?)?not.?found|error)$")
_REFERENCE = re.compile(r"(?i)glossary|wiki|dictionary|status")  # but these parts have a page on each error


def errors_in(titles: pd.Series) -> pd.Series:
    """`Page Unavailable | Shop` gives `Page Unavailable`, and the title of any other page gives an empty text."""
    suspect = titles[matches(titles, f"{ERROR_TITLE}|{_BESIDE_COLON}")]
    suspect = suspect[suspect.str.len() <= LONGEST_TITLE].str.replace(_BESIDE_COLON, r"\1\2", regex=True)
    return suspect.str.extract(ERROR_TITLE)["error"].reindex(titles.index).fillna("").astype("str")


def errors_at(titles: Texts, urls: Texts) -> Texts:
    """The error that each row's page shows, or an empty text. An article about an error shows none."""
    errors = titles.map(errors_in)
    if not len(at := np.flatnonzero(~errors.equals(""))):
        return errors
    pair, examples = row_numbers([titles.take(at), urls.take(at)])
    error, title, url = (each.take(at[examples]).expand() for each in (errors, titles, urls))
    shown = np.ones(len(errors.code), bool)
    shown[at] = ~np.fromiter(map(_is_article, error.tolist(), title.tolist(), url.tolist()), bool)[pair]
    return errors.where(shown)


def _is_article(error: str, title: str, url: str) -> bool:
    """A page that fails has the address of something else. An article's address is made of its title."""
    if not _LIBRARY.search(f"{url} {title}"):
        return False
    path = re.sub(r"^(?:\w+:)?//[^/]*|(?:\.html?|/)?(?:[?#].*)?$", "", url.lower())
    folder, _, name = path.rpartition("/")
    words, named = (re.findall(r"[^\W_]+", each) for each in (error.lower(), name.replace("%20", " ")))
    if not set(named) & set(words) or set(named) - set(words) - {"http", "error", "code", "status"}:
        return False
    if _OWN_ERROR_PAGE.match(path):
        return bool(_REFERENCE.search(folder))
    return bool(_LIBRARY.search(folder) or _REFERENCE.search(title))
