"""Which categories of the Open Directory are sensitive, and which are harmless. Many are neither."""

import pandas as pd

from clickscape.pipeline.engine.arrays import on_distinct

# Beginnings of words that give a topic away wherever they stand in a category's path.
PLAIN_WORDS = (
    "health|medic(?:al|in|at)|pharmac|disease|disorder|symptom|diagnos[ie]s|cancer|diabet|hiv$|pregnan|abortion"
    "|psychiatr|psychotherap|disabilit|addiction|hospitals?$|clinic|dentist|nutrition"
    "|religio|spiritual|church|mosque|synagog|christian|catholic|islam|muslim|judaism|jewish|buddhis|hindu|sikh"
    "|atheis|bible|biblical|quran|torah|prayer|theolog"
    "|sex$|sexual|gay$|lesbian|bisexual|lgbt|transgender|queer|porn|erotic"
    "|politic|elections?$|republican|democrats?$"
)
# In a title these would mostly mislead, but as the name of a category they are sure.
CATEGORY_WORDS = (
    "disabled|drugs|nursing|support_groups|surgery|therap|veterans_affairs|pagan|occult|gospel|faith|dating|nudism"
    "|relationships|activism|issues|government|conservatism|conservative|liberal|socialis|anarchis"
)
# The World branch names its categories in its own languages.
LANGUAGES = {
    "Deutsch": "gesundheit|medizin|behinder|glaube|kirche|schwul|lesb|politik|partei|staat$",
    "Français": "santé|médec|médica|handicap|église|homosex|politiq|gouvernement",
    "Español": "salud|médic|discapac|iglesia|sexo|gays|polític|gobierno",
    "Català": "salut|discapac|església|gais|polític|govern",
    "Italiano": "salute|sanità|disabil|chies[ae]|sessual|omosess|governo",
    "Português": "saúde|religi|igreja|sexo|polític|governo",
    "Nederlands": "gezondheid|geneeskund|religie|kerk|seks|homo|politiek|overheid",
    "Dansk": "sundhed|kirke|seks|homoseks|politik",
    "Svenska": "hälsa|kyrk|homosex|politik",
    "Polski": "zdrowie|medyc|religi|kości[oó]ł|seks|polity",
}
# A word's `$` stands for its end. \b would not do, as it takes `_` for a letter.
WORD = "(?i)(?:^|[^a-z])(?:{})"
IN_PATH = WORD.format(f"{PLAIN_WORDS}|{CATEGORY_WORDS}".replace("$", "(?:[^a-z]|$)"))
# A page that got no further than Society may belong to any of the four.
BRANCHES = r"^Top/Adult(?:/|$)|/Society(?:_and_Culture)?$"
# Society, News, Regional and World mix every topic, so nothing is known of a page from its being there.
HARMLESS = (
    "^Top/(?:Arts|Business|Computers|Games|Home|Recreation|Reference|Science|Shopping|Sports|News/Weather)(?:/|$)"
)
# Parts of those branches that border on a sensitive topic.
BORDERING = "Psychology|Neurobiology|Microbiology|Family|Death|Tobacco|Guns|Picture_Ratings|Adult|Lingerie"


def is_sensitive(categories: pd.Series) -> pd.Series:
    """Whether each category names a sensitive topic. So does all of a World language that is not listed here."""
    return on_distinct(categories, _is_sensitive).astype(bool)


def is_harmless(categories: pd.Series) -> pd.Series:
    """Whether each category lies in a branch that has nothing to do with the sensitive topics."""
    return on_distinct(categories, _is_harmless).astype(bool)


def _is_harmless(paths: pd.Series) -> pd.Series:
    return paths.str.contains(HARMLESS) & ~paths.str.contains(BORDERING) & ~_is_sensitive(paths)


def _is_sensitive(paths: pd.Series) -> pd.Series:
    foreign = paths.str.contains("^Top/(?:World|Kids_and_Teens/International)/")
    for language, words in LANGUAGES.items() if foreign.any() else ():
        named = paths.str.contains(WORD.format(words.replace("$", "(?:/|$)")))
        foreign &= named | ~paths.str.contains(f"/{language}/", regex=False)
    return foreign | paths.str.contains(f"{IN_PATH}|{BRANCHES}")
