"""Firefox's `places.sqlite`."""

TABLES = ("moz_places", "moz_historyvisits")
# Values of `visit_type`. A redirect's type is on the visit that it leads to, and a place seen only as a hop is hidden.
NOT_PAGES = (4, 7, 8)  # embedded, downloaded, framed
REDIRECTED = (5, 6)

QUERY = f"""SELECT visit_date AS time, url, title, NOT hidden AND visit_type NOT IN {NOT_PAGES} AND visits.id NOT IN
    (SELECT from_visit FROM moz_historyvisits WHERE visit_type IN {REDIRECTED} AND from_visit NOT NULL) AS is_page
    FROM moz_historyvisits AS visits LEFT JOIN moz_places ON moz_places.id = place_id ORDER BY visits.id"""
