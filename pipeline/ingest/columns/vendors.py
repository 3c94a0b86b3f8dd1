"""Where each analytics tool keeps the fields of an event. `nested.py` explains the {paths}."""

import re
from dataclasses import dataclass, field

from clickscape.pipeline.ingest.columns.selectors import ancestry, chain, element, listed
from clickscape.pipeline.ingest.columns.traffic import source

TABLE = "@table@"  # in SQL: which of a vendor's `tables` the file is named after, or ''


@dataclass(frozen=True)
class Vendor:
    """How to recognise and read one tool's export. Unlisted roles are found by column name, as in any table."""

    marks: tuple[str, ...]  # paths that all have a value in the first rows of this vendor's files
    roles: dict[str, str]  # SQL for the text of a role, of one of `ids.LINK_ROLES`, or of the amount's `currency`
    attributes: dict[str, str] = field(default_factory=dict)  # SQL for an attribute's text
    identity: str = ""  # SQL that is equal for an event and its repeats
    tables: tuple[str, ...] = ()  # names of files that tell what their rows are
    typed: tuple[str, ...] = ()  # columns that may hold what a visitor searched for


def within(container: str, *names: str) -> str:
    """Return {paths} for the first of these fields with a value, in its container or in a column of its own."""
    return "{" + "|".join(f"{container}/{name}|{name}" for name in names) + "}"


def prop(*names: str) -> str:
    return within("properties", *names)


def amplitude(*names: str) -> str:
    return within("event_properties", *(f"[Amplitude] {name}" for name in names))


def renamed(text: str, names: dict[str, str]) -> str:
    """Return SQL that maps some values of the expression `text` to new names."""
    return case(text, {old: f"'{new}'" for old, new in names.items()}, text)


def commerce(container: str) -> dict[str, str]:
    """The item and the amount in an event's free properties, by the names of Segment's spec, which others follow."""
    identifier = within(container, "product_id", "productId", "$productId", "item_id", "sku")
    names = within(container, "product_name", "productName", "item_name", "products/0/name", "items/0/item_name")
    others = within(container, "product", "products/0/product_id", "products/0/sku")
    return {
        "item": f"coalesce({names}, if({identifier} IS NULL, {others}, {within(container, 'name')}), {identifier})",
        "amount": within(container, "revenue", "$revenue", "total", "amount", "$amount", "price", "$price"),
        "currency": within(container, "currency", "$currency"),
    }


def campaign(container: str, referrer: str, url: str) -> dict[str, str]:
    """The attributes of the traffic source, where an event's properties hold its `utm_` tags."""
    tag = {name: within(container, f"utm_{name}") for name in ("source", "medium", "campaign")}
    return tag | {"source": source(tag["source"], referrer, url)}


def param(*names: str) -> str:
    return within("event_params", *names)


def snowplow(schema: str, *names: str) -> str:
    """Return {paths} for fields of a self-describing event: as it was sent, or in a warehouse's column for it."""
    column = f"unstruct_event_com_snowplowanalytics_{schema}_1"
    snake = [re.sub("(?=[A-Z])", "_", name).lower() for name in names]
    paths = [f"unstruct_event/data/data/{name}" for name in names] + [f"{column}/{name}" for name in (*names, *snake)]
    return "{" + "|".join(dict.fromkeys(paths)) + "}"


def entity(schema: str, name: str) -> str:
    """SQL for a field of the first of a Snowplow event's e-commerce entities of one kind."""
    entities = "json_extract(try_cast({contexts} AS JSON), '$.data[*]')::JSON[]"
    first = f"list_filter({entities}, lambda one: contains(one ->> 'schema', '.ecommerce/{schema}/'))[1]"
    in_column = f"{{contexts_com_snowplowanalytics_snowplow_ecommerce_{schema}_1/0/{name}}}"
    return f"coalesce({in_column}, if(contains({{contexts}}, '.ecommerce/'), {first} ->> '/data/{name}', NULL))"


def case(text: str, results: dict[str, str], otherwise: str = "NULL") -> str:
    """Return SQL that picks an expression by the value of `text`."""
    return f"CASE {text} {' '.join(f'WHEN {key!r} THEN {sql}' for key, sql in results.items())} ELSE {otherwise} END"


BROWSER = {"device": prop("$device_type", "$device"), "browser": prop("$browser"), "os": prop("$os")}
DISTINCT, DEVICE = prop("distinct_id"), prop("$device_id")
CURRENT_URL = prop("$current_url", "url")
GA4_LISTS = "'view_item_list', 'view_promotion', 'view_search_results'"  # their items are all that was on show
# A PostHog export to a database has the chain as a JSON string, and its API has a list.
POSTHOG_CHAIN = f"""coalesce({prop("$elements_chain")}, CASE {{elements}}[1] WHEN '[' THEN NULL
    WHEN '"' THEN try_cast({{elements}} AS JSON) ->> '$' ELSE {{elements}} END)"""
SEGMENT_URL = "{context/page/url|properties/url|url|context/page/path|properties/path|path}"
SNOWPLOW_EVENT = "{se_action|event_name|event}"
VENDORS = {
    "GA4": Vendor(
        marks=("user_pseudo_id|user_id", "event_name", "event_params|event_params/page_location"),
        roles={
            "session": param("ga_session_id"),
            "url": param("page_location"),
            "title": param("page_title"),
            "selector": f"""CASE WHEN {{event_name}} = 'click' AND {param("link_url", "link_id")} IS NOT NULL
                THEN {element("'a'", param("link_id"), param("link_classes"))}
                WHEN {param("form_id")} IS NOT NULL THEN {element("'form'", param("form_id"), "''")} END""",
            "value": param("link_text", "link_url", "description", "error_message"),
            "item": f"""if({{event_name}} IN ({GA4_LISTS}), NULL,
                coalesce(nullif({{items/0/item_name|item_name}}, '(not set)'), {{items/0/item_id|item_id}}))""",
            "amount": "{ecommerce/purchase_revenue|event_params/value|event_value_in_usd}",
            "currency": f"if({{ecommerce/purchase_revenue|event_params/value}} IS NULL, 'USD', {param('currency')})",
        },
        attributes={
            "device_category": "{device/category}",
            "browser": "{device/web_info/browser}",
            "os": "{device/operating_system}",
            "continent": "{geo/continent}",
            "country": "{geo/country}",
            "source": source(
                "{traffic_source/source|collected_traffic_source/manual_source|event_params/source}",
                param("page_referrer"),
                param("page_location"),
            ),
            "medium": "{traffic_source/medium|collected_traffic_source/manual_medium|event_params/medium}",
            "campaign": "{traffic_source/name|collected_traffic_source/manual_campaign_name|event_params/campaign}",
        },
    ),
    "PostHog": Vendor(
        marks=("event", "distinct_id", "timestamp", "properties|elements_chain|properties/$current_url|$event_type"),
        roles={
            # The device's id is the first anonymous id. After a logout there is another, which may be someone else's.
            "account": f"""if({{event}} = '$identify' OR coalesce({prop("$is_identified")} ILIKE 'true',
                {DISTINCT} <> {DEVICE} OR {DISTINCT} = {prop("$user_id")}), {DISTINCT}, NULL)""",
            "device": f"if({prop('$is_identified')} ILIKE 'false' AND {{event}} <> '$identify', NULL, {DEVICE})",
            "former": f"""if({{event}} IN ('$create_alias', '$merge_dangerously'), {prop("alias")},
                {prop("$anon_distinct_id")})""",
            "person": "{person_id|person/id}",
            "session": prop("$session_id"),
            "event": f"if({{event}} = '$autocapture', coalesce({prop('$event_type')}, 'click'), {{event}})",
            "url": CURRENT_URL,
            "title": prop("title"),
            "selector": f"coalesce({chain(POSTHOG_CHAIN)}, {ancestry(prop('$elements'))})",
            "value": f"""coalesce({prop("$el_text", "$exception_message", "$exception_list/0/value")},
                {{elements/0/text|properties/$elements/0/$el_text}})""",
            **commerce("properties"),
        },
        attributes=BROWSER
        | {"country": prop("$geoip_country_name")}
        | campaign("properties", prop("$referrer", "$referring_domain"), CURRENT_URL),
    ),
    "Mixpanel": Vendor(
        marks=("event|event_name", "properties/time|time", "properties/distinct_id|properties/$insert_id|$insert_id"),
        roles={
            "visitor": prop("distinct_id", "$device_id", "$user_id"),
            "account": case(
                "{event|event_name}",
                {"$create_alias": prop("alias"), "$merge": prop("$distinct_ids/1")},
                f"""coalesce({prop("$identified_id", "$user_id")}, if({{event|event_name}} = '$identify'
                    OR {DISTINCT} NOT IN ({DEVICE}, '$device:' || {DEVICE}), {DISTINCT}, NULL))""",
            ),
            "device": DEVICE,
            "former": case(
                "{event|event_name}",
                {"$create_alias": DISTINCT, "$merge": prop("$distinct_ids/0")},
                prop("$anon_id", "$anon_distinct_id", "$distinct_id_before_identity"),
            ),
            "time": prop("time"),
            "event": renamed(
                "{event|event_name}",
                {"$mp_web_page_view": "page_view", "$mp_click": "click", "$mp_input_change": "change"},
            ),
            "url": prop("$current_url", "url", "page"),
            "title": prop("current_page_title"),
            "selector": f"""if({{event|event_name}} = '$mp_web_page_view', NULL, coalesce({ancestry(prop("$elements"))},
                {element(prop("$el_tag_name"), prop("$el_attr__id", "$el_id"), listed(prop("$el_classes")))}))""",
            "value": prop("$el_text"),
            **commerce("properties"),
        },
        attributes=BROWSER
        | {"country": prop("mp_country_code")}
        | campaign("properties", prop("$referrer", "$referring_domain"), CURRENT_URL),
        identity=f"[{prop('$insert_id')}, {DISTINCT}, {{event|event_name}}, {prop('time')}]",
    ),
    "Amplitude": Vendor(
        marks=("amplitude_id", "event_type", "event_time"),
        roles={
            "visitor": "{amplitude_id}",
            "account": "{user_id}",
            "device": "{device_id}",
            "session": "nullif({session_id}, '-1')",
            "event": renamed("replace({event_type}, '[Amplitude] ', '')", {"Element Changed": "change"}),
            "url": amplitude("Page Location", "Page URL"),
            "title": amplitude("Page Title"),
            "selector": element(amplitude("Element Tag"), amplitude("Element ID"), amplitude("Element Class")),
            "value": amplitude("Element Text"),
            **commerce("event_properties"),
        },
        attributes=campaign(
            "user_properties",
            "{user_properties/referrer|event_properties/referrer}",
            amplitude("Page Location", "Page URL"),
        ),
    ),
    "Segment": Vendor(
        marks=("anonymousId|userId", "messageId|context/page/url|context/library/name"),
        roles={
            "visitor": "{anonymousId|userId}",
            "account": "{userId}",
            "device": "{anonymousId}",
            "former": "{previousId}",
            "time": "{timestamp|originalTimestamp|receivedAt}",
            # A warehouse has a table for each type of call, in which `type` is a property like any other.
            "event": f"""CASE WHEN {{type}} = 'track' THEN 'track' WHEN {{event}} IS NOT NULL THEN {{event}}
                WHEN {{type}} = 'screen' OR {TABLE} = 'screens' THEN coalesce({{name}}, 'screen')
                WHEN {TABLE} = 'pages' THEN 'page' WHEN {TABLE} IN ('identifies', 'users') THEN 'identify'
                WHEN {{type}} IN ('page', 'identify', 'group', 'alias') THEN {{type}}
                WHEN {{previousId}} IS NOT NULL THEN 'alias' WHEN {{groupId}} IS NOT NULL THEN 'group'
                WHEN {{url|path|properties/url}} IS NOT NULL THEN 'page'
                WHEN {{type}} IS NOT NULL THEN {{type}} WHEN {{userId}} IS NOT NULL THEN 'identify' END""",
            "url": SEGMENT_URL,
            "title": "{context/page/title|properties/title|title}",
            **commerce("properties"),
        },
        attributes={
            "locale": "{context/locale}",
            "os": "{context/os/name}",
            "source": source("{context/campaign/source}", "{context/page/referrer|properties/referrer}", SEGMENT_URL),
            "medium": "{context/campaign/medium}",
            "campaign": "{context/campaign/name}",
        },
        tables=("pages", "screens", "identifies", "users"),
    ),
    "Snowplow": Vendor(
        marks=("domain_userid", "derived_tstamp|collector_tstamp", "event_name|event"),
        roles={
            "visitor": "{domain_userid}",
            "account": "{user_id}",
            "time": "{derived_tstamp|collector_tstamp}",
            "event": case(
                SNOWPLOW_EVENT,
                {
                    "application_error": "'error'",
                    "link_click": "'click'",
                    "button_click": "'click'",
                    "change_form": "'change'",
                    "snowplow_ecommerce_action": "coalesce("
                    + snowplow("snowplow_ecommerce_snowplow_ecommerce_action", "type")
                    + ", {event_name})",
                },
                SNOWPLOW_EVENT,
            ),
            "selector": case(
                "{event_name}",
                {
                    name: element(
                        tag or f"lower({snowplow(f'snowplow_{name}', 'nodeName')})",
                        snowplow(f"snowplow_{name}", "elementId", "id", "formId"),
                        listed(snowplow(f"snowplow_{name}", "elementClasses", "classes", "formClasses")),
                    )
                    for name, tag in {
                        "link_click": "'a'",
                        "button_click": "'button'",
                        "submit_form": "'form'",
                        "change_form": "",
                        "focus_form": "",
                    }.items()
                },
            ),
            "value": case(
                "{event_name}",
                {
                    "link_click": snowplow("snowplow_link_click", "elementContent", "targetUrl"),
                    "button_click": snowplow("snowplow_button_click", "label"),
                    "application_error": snowplow("snowplow_application_error", "message"),
                },
                "concat_ws(': ', {se_category}, {se_label})",
            ),
            "item": f"""coalesce({{ti_name}}, {entity("product", "name")}, {{ti_sku}}, {entity("product", "id")},
                if({{event_name}} LIKE '%_cart', {snowplow("snowplow_add_to_cart", "name", "sku")}, NULL))""",
            "amount": f"""coalesce({{tr_total|ti_price}}, {entity("transaction", "revenue")},
                {entity("product", "price")})""",
            "currency": f"""coalesce({{tr_currency|ti_currency}}, {entity("transaction", "currency")},
                {entity("product", "currency")})""",
        },
        attributes={"source": source("{mkt_source}", "{page_referrer|refr_urlhost}", "{page_url}")},
    ),
    "Umami": Vendor(
        marks=("website_id", "session_id", "url_path", "event_type"),
        roles={
            "visitor": "{distinct_id|session_id}",  # what Umami calls a session is a browser
            "account": "{distinct_id}",
            "device": "{session_id}",
            "session": "{visit_id}",
            "event": "coalesce({event_name}, if({event_type} = '1', 'page_view', 'event type ' || {event_type}))",
            "url": "concat({url_path}, '?' || {url_query})",
        },
        attributes={
            "source": source("{utm_source}", "{referrer_domain}", "concat({hostname}, {url_path}, '?' || {url_query})")
        },
    ),
    "Matomo": Vendor(
        marks=("idVisit", "visitorId", "type"),
        roles={
            "visitor": "{visitorId}",
            "account": "{userId}",
            "session": "{idVisit}",
            "time": "{timestamp|serverTimestamp}",
            "event": case(
                "{type}",
                {
                    "action": "'page_view'",
                    "event": "{eventAction|type}",
                    "goal": "{goalName|type}",
                    "outlink": "'click'",
                    "download": "'click'",
                },
                "{type}",
            ),
            "url": "if({type} IN ('outlink', 'download'), NULL, {url})",  # theirs is where the link leads
            "title": "if({type} = 'action', {pageTitle|title}, NULL)",
            "value": "if({type} = 'event', concat_ws(': ', {eventCategory}, {eventName}), {url})",
            "item": "{productViewName|itemDetails/0/itemName|productViewSku|itemDetails/0/itemSKU}",
            "amount": "{revenue|productViewPrice}",
        },
        attributes={
            "source": "coalesce({campaignSource|referrerName}, if({referrerType} = 'direct', '(direct)', NULL))",
            "medium": "coalesce({campaignMedium}, {referrerType})",
        },
        typed=("subtitle", "actionName", "referrerKeyword"),
    ),
    "UserALE": Vendor(
        marks=("useraleVersion", "clientTime"),
        roles={"time": "{clientTime}", "selector": "replace(trim({target}), ' ', '.')"},
    ),
    "Smartlook": Vendor(marks=("props",), roles={"title": "{props/pageTitle|pageTitle|title}"}),
}
