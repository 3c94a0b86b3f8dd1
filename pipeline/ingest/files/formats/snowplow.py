"""Snowplow's enriched events: tab-separated, with no header and no quoting, in the order of its canonical model."""

import re
from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from clickscape.pipeline.ingest.files.formats.delimited import Header, table_below, tables_below
from clickscape.pipeline.ingest.table import File, IsKnown, Table

COLUMNS = """app_id platform etl_tstamp collector_tstamp dvce_created_tstamp event event_id txn_id name_tracker
    v_tracker v_collector v_etl user_id user_ipaddress user_fingerprint domain_userid domain_sessionidx network_userid
    geo_country geo_region geo_city geo_zipcode geo_latitude geo_longitude geo_region_name ip_isp ip_organization
    ip_domain ip_netspeed page_url page_title page_referrer page_urlscheme page_urlhost page_urlport page_urlpath
    page_urlquery page_urlfragment refr_urlscheme refr_urlhost refr_urlport refr_urlpath refr_urlquery refr_urlfragment
    refr_medium refr_source refr_term mkt_medium mkt_source mkt_term mkt_content mkt_campaign contexts se_category
    se_action se_label se_property se_value unstruct_event tr_orderid tr_affiliation tr_total tr_tax tr_shipping
    tr_city tr_state tr_country ti_orderid ti_sku ti_name ti_category ti_price ti_quantity pp_xoffset_min
    pp_xoffset_max pp_yoffset_min pp_yoffset_max useragent br_name br_family br_version br_type br_renderengine br_lang
    br_features_pdf br_features_flash br_features_java br_features_director br_features_quicktime
    br_features_realplayer br_features_windowsmedia br_features_gears br_features_silverlight br_cookies br_colordepth
    br_viewwidth br_viewheight os_name os_family os_manufacturer os_timezone dvce_type dvce_ismobile dvce_screenwidth
    dvce_screenheight doc_charset doc_width doc_height tr_currency tr_total_base tr_tax_base tr_shipping_base
    ti_currency ti_price_base base_currency geo_timezone mkt_clickid mkt_network etl_tags dvce_sent_tstamp
    refr_domain_userid refr_dvce_tstamp derived_contexts domain_sessionid derived_tstamp event_vendor event_name
    event_format event_version event_fingerprint true_tstamp"""
NAMES = COLUMNS.split()
HEADER = Header(NAMES, "\t", rows=0, quote="")
COLLECTED = re.compile(rb"(?:[^\t]*\t){3}\d{4}-\d\d-\d\d[ T]\d\d:")  # every event has a collector_tstamp
CLAIMED_LINES = 2  # a file that was cut in two starts with part of a line


def claims(head: bytes) -> bool:
    lines = head.lstrip(b"\n").split(b"\n", CLAIMED_LINES)[:CLAIMED_LINES]
    has_header = b"collector_tstamp" in lines[0].lower()
    return not has_header and any(line.count(b"\t") == len(NAMES) - 1 and COLLECTED.match(line) for line in lines)


def open_table(file: File, database: DuckDBPyConnection, is_known: IsKnown) -> Table:
    return table_below(file, HEADER, database)


def layout(file: File, is_known: IsKnown) -> bool:
    """There is only one."""
    return True


def open_together(files: Sequence[File], copy: File, database: DuckDBPyConnection, is_known: IsKnown) -> Table:
    return tables_below(files, copy, HEADER, database)
