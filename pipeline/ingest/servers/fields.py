"""The fields of a request, and what servers call them."""

from clickscape.pipeline.ingest.columns.roles import fold

# The names of each field, the best first: of nginx, the W3C format (IIS, CloudFront), Caddy, Traefik, Cloudflare,
# Google Cloud and Envoy, and the usual ones in a table. A slash leads into a nested record.
NAMES = {
    "peer": """request/client_ip request/remote_ip request/remote_addr remote_addr c-ip ClientHost ClientIP ClientAddr
        httpRequest/remoteIp downstream_remote_address remote_ip remote_address remote_host client_address ip_address
        ip_addr source_ip src_ip ip address client remote""",
    "forwarded": """http_cf_connecting_ip request/headers/Cf-Connecting-Ip/0 request_Cf-Connecting-Ip cf_connecting_ip
        http_true_client_ip true_client_ip http_x_real_ip request/headers/X-Real-Ip/0 request_X-Real-Ip x_real_ip
        real_ip http_x_forwarded_for request/headers/X-Forwarded-For/0 request_X-Forwarded-For cs(X-Forwarded-For)
        proxy_add_x_forwarded_for x_forwarded_for forwarded_for xff fwd""",
    "time": """time_iso8601 time_local StartUTC EdgeStartTimestamp timestamp ts datetime start_time time msec
        timestamp(ms) created_at""",
    "date": "date",
    "zone": "time_offset",
    "request": "request request_line",
    "method": """request/method request_method cs-method ClientRequestMethod httpRequest/requestMethod http_method
        method verb""",
    "url": """request/uri request_uri cs-uri cs-uri-stem RequestPath ClientRequestURI ClientRequestPath
        httpRequest/requestUrl request_url url uri path document_uri page""",
    "query": "cs-uri-query query_string args",
    "protocol": """request/proto server_protocol cs-protocol-version cs-version RequestProtocol ClientRequestProtocol
        httpRequest/protocol protocol""",
    "host": """request/host x-host-header cs-host RequestHost ClientRequestHost http_host host authority server_name
        vhost virtual_host""",
    "status": """sc-status DownstreamStatus EdgeResponseStatus httpRequest/status elb_status_code status status_code
        http_status response_status response_code response""",
    "referrer": """request/headers/Referer/0 http_referer cs(Referer) request_Referer ClientRequestReferer
        httpRequest/referer http_referrer referer referrer""",
    "agent": """request/headers/User-Agent/0 http_user_agent request_User-Agent ClientRequestUserAgent
        httpRequest/userAgent user_agent agent ua""",
    "encoded_agent": "cs(User-Agent)",
}
FIELDS = {fold(name): field for field, names in NAMES.items() for name in names.split()}


def field_of(name: str) -> str:
    """Return the field that goes by this name, or "" if it is of no use."""
    return FIELDS.get(fold(name), "")


def rank(name: str) -> int:
    """Order the names of one field, the best first."""
    return list(FIELDS).index(fold(name))


def is_enough(fields: set[str]) -> bool:
    """Whether these fields tell who asked for what, and when."""
    return all(fields & needed for needed in ({"peer", "forwarded"}, {"time"}, {"request", "url"}))
