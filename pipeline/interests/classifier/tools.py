"""Pages that people use rather than read: mail, search, sign-in, the cart. They have a top level of their own."""

import numpy as np
import pandas as pd

from clickscape.pipeline.interests.classifier.junk import SIGN_IN, matching, whole_part

TOOLS = "Top/Tools"
MAIL, SIGN_IN_PAGE, SEARCH, CART, ACCOUNT, HELP, OFFICE, CHAT, SURVEYS, FRONT_PAGE, ABOUT, APP = EVERY_TOOL = [
    f"{TOOLS}/{name}"
    for name in (
        *("Mail", "Sign-in", "Search", "Cart_and_Checkout", "Account", "Help_and_Policies", "Documents_and_Calendars"),
        *("Chat_and_Meetings", "Surveys", "Front_Page", "About_the_Site", "App_Screens"),
    )
]
TOOL_FOLDERS = "[a-z]{2}(?:-[a-z]{2})?|users?|shop|store|app|auth|accounts?"  # the first is a language
POLICIES = (
    r"faqs?|frequently.asked.questions|(?:privacy|cookie|returns?|refund|shipping).(?:policy|notice|information)"
    r"|terms.(?:of.(?:use|service)|(?:and|&).conditions)"
)


def _subdomain(names: str) -> str:
    return rf"^(?:{names})\d*\.[^/.]+\.[^/.]"


def _page(names: str) -> str:
    """Match a page of this name, at the root or in one of TOOL_FOLDERS. Elsewhere it is more likely an article."""
    return rf"^[^/]*(?:/(?:{TOOL_FOLDERS}))?/(?:{names})(?:\.\w+)?$"


# For each tool, patterns for the host and path, and for a whole part of the title. The first tool that matches counts.
PATTERNS = {
    SIGN_IN_PAGE: (
        _subdomain("accounts?|login|signin|auth|sso")
        + "|"
        + _page(r"log-?(?:in|out)|sign[-_]?(?:in|up)|wp-login|oauth2?|register|(?:forgot|reset)[-_]?password"),
        SIGN_IN,
    ),
    MAIL: (
        rf"{_subdomain('mail|webmail|outlook')}|^(?:gmail|hotmail|outlook)\.com(?:/|$)|{_page('inbox')}",
        r"(?:\(\d+\) )?(?:inbox|sent mail|sent items)(?: \([\d,]+\))?",
    ),
    SEARCH: (
        r"^(?:google|yandex)(?:\.com?)?\.\w+(?:/(?:search|url|webhp))?$"
        r"|^(?:bing|duckduckgo|ecosia|baidu|startpage)\.\w+(?:/[^/]*)?$"
        rf"|^(?:\w+\.)?search\.[^/.]+\.[^/.]|{_page('search')}",
        r"google search|(?:\w+ )?search results",
    ),
    CART: (
        rf"{_subdomain('checkout|cart')}|{_page(r'cart|basket|checkout(?:/.*)?|payment')}",
        r"(?:your |my )?shopping (?:cart|bag|basket)|(?:your|my) (?:cart|bag|basket)|checkout(?: \w+){0,2}"
        r"|payment method|order confirmation",
    ),
    ACCOUNT: (
        rf"{_subdomain('myaccount')}|{_page('(?:my-?)?account|settings|billing|wishlist|orders')}",
        r"(?:my|your) (?:account|orders|profile|wish ?list)|account settings|order history",
    ),
    HELP: (rf"^[^/]*(?:/[^/]*(?:polic|legal|help|pages)[^/]*)?/(?:{POLICIES})(?:\.\w+)?$", POLICIES),
    OFFICE: (
        r"^(?:(?:docs|drive|calendar|translate)\.google|onedrive\.live|[^/]*\.sharepoint|dropbox|office)\.com(?:/|$)",
        r"google (?:docs|sheets|slides|drive|calendar)",
    ),
    CHAT: (
        r"^(?:[^/]*\.)?(?:slack\.com|zoom\.us|discord\.com|messenger\.com|whatsapp\.com|web\.telegram\.org"
        r"|teams\.microsoft\.com|(?:meet|chat)\.google\.com)(?:/|$)",
        r"microsoft teams|google meet",
    ),
    SURVEYS: (
        rf"{_subdomain('[a-z]*surveys?')}|^[^/]*(?:surveys|surveymonkey|qualtrics|typeform|decipherinc|confirmit)\.\w+(?:/|$)",
        r"(?:online )?(?:survey|questionnaire)",
    ),
}


def is_tool(categories: pd.Series) -> pd.Series:
    return categories.isin(EVERY_TOOL)


def tools_of(addresses: pd.Series, titles: pd.Series) -> np.ndarray:
    """Return each page's tool as a category, or "". An address is a host and a path, in lower case."""
    titles, tools = (
        titles.str.lower().mask(addresses.str.contains("/wiki/", regex=False), ""),
        np.full(len(titles), "", object),
    )
    any_tool = ("|".join(patterns) for patterns in zip(*PATTERNS.values(), strict=True))
    some = _matches(addresses, titles, *any_tool)  # one pass over all pages, as few are tools
    for tool, patterns in reversed(PATTERNS.items()) if some.any() else ():
        tools[np.flatnonzero(some)[_matches(addresses[some], titles[some], *patterns)]] = tool
    return tools


def _matches(addresses: pd.Series, titles: pd.Series, address: str, title: str) -> np.ndarray:
    return matching(addresses, address) | matching(titles, whole_part(title))
