"""SQL that makes a CSS selector of what a vendor keeps of an element.

Only tags, ids and classes are kept, as the other attributes may hold what was typed.
"""


def element(tag: str, identifier: str, classes: str) -> str:
    """SQL for a selector such as `a#buy.big.blue`, from classes with spaces between them or in a JSON list."""
    escaped = r"regexp_replace({}, '[^\pL\pN_-]', '\\\0', 'g')".format
    names = rf"""regexp_extract_all({classes}, '[^\s",\[\]][^\s",]*')"""
    dotted = f"array_to_string(list_transform({names}, lambda word: '.' || {escaped('word')}), '')"
    return f"concat({tag}, nullif('#' || {escaped(identifier)}, '#'), {dotted})"


def listed(classes: str) -> str:
    """SQL for a JSON list of classes, as `element` takes it."""
    return f"rtrim({classes}, ']')"


def chain(text: str) -> str:
    """SQL for a selector from PostHog's `a.blue:attr_id="buy"text="Buy";div.box:...`, which runs innermost first."""
    links = rf"""regexp_extract_all({text}, '(?:[^;"]|"(?:\\.|[^"\\])*")+')"""
    classes = r"""replace(regexp_extract(link, '^[\w-]*(.*?)(?::[\w-]+="|:?$)', 1), '.', ' ')"""
    part = element(r"regexp_extract(link, '^[\w-]*')", """regexp_extract(link, 'attr__?id="([^"]*)"', 1)""", classes)
    return _outermost_first(links, part)


def ancestry(text: str) -> str:
    """SQL for a selector from a JSON list of elements, innermost first, as PostHog's and Mixpanel's libraries send."""

    def field(*names: str) -> str:
        return "coalesce(" + ", ".join(f"json_extract_string(link, '/{name}')" for name in names) + ")"

    classes = listed(field("classes", "$classes", "attr_class", "attr__class"))
    part = element(field("tag_name", "$tag_name"), field("attr_id", "attr__id", "$id", "$attr-id"), classes)
    return _outermost_first(f"json_extract(try_cast({text} AS JSON), '$[*]')::JSON[]", part)


def _outermost_first(links: str, part: str) -> str:
    return f"nullif(array_to_string(list_reverse(list_transform({links}, lambda link: {part})), ' > '), '')"
