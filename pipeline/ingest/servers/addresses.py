"""Find the client's address behind proxies, and tell when a log has only the proxies' own."""

import re
import socket
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from ipaddress import ip_network

import pandas as pd

PRIVATE = "private"
# The ranges that Cloudflare and Fastly publish, and the large ones of CloudFront.
NETWORKS = {
    PRIVATE: "10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 127.0.0.0/8 169.254.0.0/16 100.64.0.0/10 ::1 fc00::/7 fe80::/10",
    "Cloudflare": """103.21.244.0/22 103.22.200.0/22 103.31.4.0/22 104.16.0.0/13 104.24.0.0/14 108.162.192.0/18
        131.0.72.0/22 141.101.64.0/18 162.158.0.0/15 172.64.0.0/13 173.245.48.0/20 188.114.96.0/20 190.93.240.0/20
        197.234.240.0/22 198.41.128.0/17 2400:cb00::/32 2405:8100::/32 2405:b500::/32 2606:4700::/32 2803:f800::/32
        2a06:98c0::/29 2c0f:f248::/32""",
    "Fastly": """23.235.32.0/20 43.249.72.0/22 103.244.50.0/24 103.245.222.0/23 103.245.224.0/24 104.156.80.0/20
        140.248.64.0/18 140.248.128.0/17 146.75.0.0/17 151.101.0.0/16 157.52.64.0/18 167.82.0.0/17 167.82.128.0/20
        167.82.160.0/20 167.82.224.0/20 172.111.64.0/18 185.31.16.0/22 199.27.72.0/21 199.232.0.0/16 2a04:4e40::/32""",
    "CloudFront": """13.32.0.0/15 13.35.0.0/16 13.224.0.0/14 18.64.0.0/14 52.46.0.0/18 52.84.0.0/15 54.182.0.0/16
        54.192.0.0/16 54.239.128.0/18 64.252.64.0/18 64.252.128.0/18 70.132.0.0/18 99.84.0.0/16 108.138.0.0/15
        130.176.0.0/16 143.204.0.0/16""",
}
IPV4_IN_IPV6 = 0xFFFF << 32
RANGES = sorted(
    (int(network[0]) + shift, int(network[-1]) + shift, name)
    for name, networks in NETWORKS.items()
    for network in map(ip_network, networks.split())
    for shift in [IPV4_IN_IPV6 * (network.version == 4)]
)
STARTS = [first for first, _, _ in RANGES]
WITH_PORT = re.compile(r"\[(.+)\](?::\d+)?|([\d.]+):\d+")
CACHED = 2**16  # addresses: more than a busy site sees in an hour
FEWEST_FORWARDED = 3  # clients behind an unknown proxy; fewer may be one client's forgeries
MOST_HOPS = 3  # unknown proxies in a row
MANY_AGENTS = 20  # on one address: more than a household or a small office has
NOTICED_SHARE = 0.2  # of the visitors; below it they are more likely the site's own staff, or scanners
ADVICE = (
    " Where a proxy stands in for its clients, all who use the same browser count as one visitor."
    " Have the server log the X-Forwarded-For header."
)

Chain = tuple[str, ...]  # the addresses that a request came through, from the server outwards


def entries(text: str) -> list[str]:
    """Return the IP addresses in a list such as X-Forwarded-For, without their ports."""
    found = (_without_port(entry.strip(' "+')) for entry in text.replace("%20", "").split(","))
    return [entry for entry in found if _number(entry) is not None]


@lru_cache(CACHED)
def network_of(address: str) -> str:
    """Return `PRIVATE` or a CDN's name, or "" for any other address."""
    if (number := _number(address)) is None:
        return ""
    first, last, name = RANGES[bisect_right(STARTS, number) - 1]
    return name if first <= number <= last else ""


def chain_of(peer: str, forwarded: str) -> Chain:
    """Return the addresses from the first that is no known proxy's, outwards. Among proxies only, the outermost.

    Each proxy adds the address that it heard from. So an entry is as good as the address after it, and whatever stands
    before the first stranger may be that stranger's invention.
    """
    if "," not in peer and not forwarded.strip("-,"):
        return (_without_port(peer) or "-",)
    named = [] if peer in ("", "-") or peer.startswith("unix:") else [peer]
    chain = tuple(dict.fromkeys(reversed(entries(forwarded) + (entries(peer) or named)))) or ("-",)
    return next((chain[i:] for i, address in enumerate(chain) if not network_of(address)), chain[-1:])


def unknown_hops(chains: Sequence[Chain]) -> int:
    """Count the proxies of no known network that stand before the server.

    They show in that most addresses forward for others, which on a site that is reached directly hardly any do.
    """
    for hops in range(MOST_HOPS):
        forwarding = {chain[hops : hops + 2] for chain in chains if len(chain) > hops + 1}
        reached = {chain[hops] for chain in chains if len(chain) > hops}
        if len(forwarding) < FEWEST_FORWARDED or 2 * len({proxy for proxy, _ in forwarding}) <= len(reached):
            return hops
    return MOST_HOPS


def proxy_notices(clients: pd.DataFrame) -> list[str]:
    """Say, without quoting any, if many of the visitors' addresses seem to be a proxy's."""
    agents = clients["address"].value_counts()
    networks = pd.Series(list(map(network_of, agents.index.tolist())), agents.index, dtype="str")
    kinds = networks.mask((networks == "") & (agents >= MANY_AGENTS), "shared")
    shares = agents.groupby(kinds).sum().drop("", errors="ignore") / len(clients)
    words = {
        PRIVATE: "a private address, which may be that of a proxy or a load balancer",
        "shared": f"an address with {MANY_AGENTS} or more user agents, which may be that of a proxy",
    }
    return [
        f"{share:.0%} of the visitors have {words.get(kind, f'an address of {kind}, a CDN')}.{ADVICE}"
        for kind, share in zip(shares.index, shares, strict=True)
        if share >= NOTICED_SHARE
    ]


def _without_port(address: str) -> str:
    return (found[1] or found[2]) if ":" in address and (found := WITH_PORT.fullmatch(address)) else address


def _number(address: str) -> int | None:
    """An address as an IPv6 number, or None if it is no address. `ipaddress` takes ten times as long."""
    try:
        if ":" in address:
            return int.from_bytes(socket.inet_pton(socket.AF_INET6, address.partition("%")[0]))
        return IPV4_IN_IPV6 + int.from_bytes(socket.inet_pton(socket.AF_INET, address))
    except (OSError, ValueError):
        return None
