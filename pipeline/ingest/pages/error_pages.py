"""Error pages, known by their titles, since a tracker reports them as ordinary page views."""

import pandas as pd

from clickscape.pipeline.privacy.scrubber import matches

TITLE_BREAK = r"\s+[|·•–—-]\s+|\s*::\s*"  # between the parts of a title, such as the page's name and the site's
_CODE = r"(?:(?:http |error |fehler |erreur |erro |errore |ошибка )?(?:40[0134]|410|429|50[0234])(?: error)?)"
_THING = r"(?:(?:the|this|that|requested) )*(?:page|product|article|file|content|url|item|site|service|resource)"
_PHRASES = (
    rf"(?:{_THING} )?(?:was |is )?not found|nothing found"
    rf"|{_THING} (?:is )?(?:temporarily )?(?:unavailable|not available)"
    rf"|{_THING} (?:can.?t|cannot|can not|could not|couldn.?t) be found|{_THING} (?:does not|doesn.?t) exist"
    r"|(?:(?:internal )?server|application|unexpected) error|error(?: page)?|an error (?:has )?occurred"
    r"|something went wrong|access denied|forbidden|bad (?:gateway|request)|gateway time-?out"
    r"|(?:seite )?(?:wurde )?nicht gefunden|fehler|page (?:non trouvée|introuvable|indisponible)|erreur"
    r"|página (?:no|não) encontrada|pagina (?:non trovata|niet gevonden)|stránka (?:nebyla )?nenalezena"
    r"|nie znaleziono strony|strona nie (?:została znaleziona|istnieje)|страница не найдена|sidan hittades inte"
    r"|sayfa bulunamad.|ページが見つかりません(?:でした)?|页面未找到|页面不存在|페이지를 찾을 수 없습니다"
)
_GAP = r"[\s:,.!()-]*"
# A whole part of the title must say so: “How to fix a 404 error” is an article.
_ERROR = rf"(?:(?:oops|sorry){_GAP})?(?P<error>(?:{_CODE}{_GAP})?(?:{_PHRASES})(?:{_GAP}{_CODE}\)?)?|{_CODE})[.!]*"
ERROR_TITLE = rf"(?i)(?:^|{TITLE_BREAK}){_ERROR}(?:$|{TITLE_BREAK})"


def errors_in(titles: pd.Series) -> pd.Series:
    """`Page Unavailable | Shop` gives `Page Unavailable`, and the title of any other page gives an empty text."""
    suspect = titles[matches(titles, ERROR_TITLE)]
    return suspect.str.extract(ERROR_TITLE)["error"].reindex(titles.index).fillna("").astype("str")
