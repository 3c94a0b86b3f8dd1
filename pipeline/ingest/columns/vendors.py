"""Where each analytics tool keeps the fields of an event. `nested.py` explains the {paths}."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Vendor:
    """How to recognise and read one tool's export. Unlisted roles are found by column name, as in any table."""

    marks: tuple[str, ...]  # paths that all have a value in the first rows of this vendor's files
    roles: dict[str, str]  # SQL for a role's text
    attributes: dict[str, str] = field(default_factory=dict)  # SQL for an attribute's text
    identity: str = ""  # SQL that is equal for an event and its repeats


def within(container: str, *names: str) -> str:
    """Return {paths} for the first of these fields with a value, in its container or in a column of its own."""
    return "{" + "|".join(f"{container}/{name}|{name}" for name in names) + "}"


def prop(*names: str) -> str:
    return within("properties", *names)


def amplitude(*names: str) -> str:
    return within("event_properties", *(f"[Amplitude] {name}" for name in names))


def renamed(text: str, names: dict[str, str]) -> str:
    """Return SQL that maps some values of the expression `text` to new names."""
    cases = " ".join(f"WHEN '{old}' THEN '{new}'" for old, new in names.items())
    return f"CASE {text} {cases} ELSE {text} END"


def element(tag: str, identifier: str, classes: str) -> str:
    """SQL for a selector such as `a#buy.big.blue`, from classes with spaces between them or in a JSON list."""
    escaped = r"regexp_replace({}, '[^\pL\pN_-]', '\\\0', 'g')".format
    names = rf"""regexp_extract_all({classes}, '[^\s",\[\]][^\s",]*')"""
    dotted = f"array_to_string(list_transform({names}, lambda word: '.' || {escaped('word')}), '')"
    return f"concat({tag}, nullif('#' || {escaped(identifier)}, '#'), {dotted})"


def chain(text: str) -> str:
    """SQL for a selector from PostHog's `a.blue:attr_id="buy"text="Buy";div.box:...`, which runs innermost first.

    Only tags, ids and classes are kept, as the other attributes may hold what was typed.
    """
    links = rf"""regexp_extract_all({text}, '(?:[^;"]|"(?:\\.|[^"\\])*")+')"""
    classes = r"""replace(regexp_extract(link, '^[\w-]*(.*?)(?::[\w-]+="|:?$)', 1), '.', ' ')"""
    part = element(r"regexp_extract(link, '^[\w-]*')", """regexp_extract(link, 'attr__?id="([^"]*)"', 1)""", classes)
    return f"array_to_string(list_reverse(list_transform({links}, lambda link: {part})), ' > ')"


BROWSER = {"device": prop("$device_type", "$device"), "browser": prop("$browser"), "os": prop("$os")}
VENDORS = {
    "GA4": Vendor(
        marks=("user_pseudo_id|user_id", "event_name", "event_params|event_params/page_location"),
        roles={
            "session": within("event_params", "ga_session_id"),
            "url": within("event_params", "page_location"),
            "title": within("event_params", "page_title"),
        },
        attributes={
            "device_category": "{device/category}",
            "browser": "{device/web_info/browser}",
            "os": "{device/operating_system}",
            "continent": "{geo/continent}",
            "country": "{geo/country}",
            "medium": "{traffic_source/medium}",
        },
    ),
    "PostHog": Vendor(
        marks=("event", "distinct_id", "timestamp", "properties|elements_chain|properties/$current_url|$event_type"),
        roles={
            "session": prop("$session_id"),
            "event": f"if({{event}} = '$autocapture', coalesce({prop('$event_type')}, 'click'), {{event}})",
            "url": prop("$current_url", "url"),
            "title": prop("title"),
            "selector": chain(prop("$elements_chain")),
            "value": prop("$el_text", "$exception_message", "$exception_list/0/value"),
        },
        attributes=BROWSER | {"country": prop("$geoip_country_name")},
    ),
    "Mixpanel": Vendor(
        marks=("event", "properties/time|time", "properties/distinct_id|properties/$insert_id|$insert_id"),
        roles={
            "visitor": prop("distinct_id", "$device_id", "$user_id"),
            "time": prop("time"),
            "event": renamed(
                "{event}", {"$mp_web_page_view": "page_view", "$mp_click": "click", "$mp_input_change": "change"}
            ),
            "url": prop("$current_url", "url", "page"),
            "title": prop("current_page_title"),
            "selector": element(
                prop("$el_tag_name"), prop("$el_attr__id", "$el_id"), f"rtrim({prop('$el_classes')}, ']')"
            ),
            "value": prop("$el_text"),
        },
        attributes=BROWSER | {"country": prop("mp_country_code")},
        identity=f"[{prop('$insert_id')}, {prop('distinct_id')}, {{event}}]",
    ),
    "Amplitude": Vendor(
        marks=("amplitude_id", "event_type", "event_time"),
        roles={
            "visitor": "{amplitude_id}",
            "session": "nullif({session_id}, '-1')",
            "event": renamed("replace({event_type}, '[Amplitude] ', '')", {"Element Changed": "change"}),
            "url": amplitude("Page URL", "Page Location"),
            "title": amplitude("Page Title"),
            "selector": element(amplitude("Element Tag"), amplitude("Element ID"), amplitude("Element Class")),
            "value": amplitude("Element Text"),
        },
    ),
    "Segment": Vendor(
        marks=("anonymousId|userId", "messageId|context/page/url|context/library/name"),
        roles={
            "visitor": "{anonymousId|userId}",
            "time": "{timestamp|originalTimestamp|receivedAt}",
            "event": "if({type} = 'screen', {name|type}, coalesce({type|event}, if({url} <> '', 'page', NULL)))",
            "url": "{context/page/url|properties/url|url}",
            "title": "{context/page/title|properties/title|title}",
        },
        attributes={"locale": "{context/locale}", "os": "{context/os/name}"},
    ),
    "Snowplow": Vendor(
        marks=("domain_userid", "derived_tstamp|collector_tstamp", "event_name|event"),
        roles={
            "visitor": "{domain_userid}",
            "time": "{derived_tstamp|collector_tstamp}",
            "event": renamed("{se_action|event_name|event}", {"application_error": "error"}),
        },
    ),
    "UserALE": Vendor(
        marks=("useraleVersion", "clientTime"),
        roles={"time": "{clientTime}", "selector": "replace(trim({target}), ' ', '.')"},
    ),
    "Smartlook": Vendor(marks=("props",), roles={"title": "{props/pageTitle|pageTitle|title}"}),
}
