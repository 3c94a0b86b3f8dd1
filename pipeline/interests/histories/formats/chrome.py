"""The `History` file of Chrome, and of Edge, Brave and the others built on it."""

TABLES = ("urls", "visits")
EPOCH = 11_644_473_600_000_000  # microseconds from 1601 to 1970
# Parts of `transition`. The page that someone saw ends a chain; a visit that another tool wrote has no such flags.
KIND = 0xFF
NOT_PAGES = (3, 4, 10)  # two kinds of subframe, and the visit that Chrome makes up for a site's search keyword
CHAIN_END, CHAIN_FLAGS = 0x2000_0000, 0xF000_0000

QUERY = f"""SELECT visit_time - {EPOCH} AS time, urls.url, title,
    transition & {KIND} NOT IN {NOT_PAGES} AND (transition & {CHAIN_END} OR NOT transition & {CHAIN_FLAGS}) AS is_page
    FROM visits LEFT JOIN urls ON urls.id = visits.url ORDER BY visits.id"""
