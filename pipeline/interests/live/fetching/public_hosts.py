"""Which IP addresses a fetch may connect to: the guard against server-side request forgery."""

import re
import socket
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

Resolver = Callable[[str], list[str]]

GLOBAL_UNICAST, NAT64 = ip_network("2000::/3"), ip_network("64:ff9b::/96")
# Not public, though `is_global` lets them through in some or all versions of Python.
SPECIAL = [
    ip_network("168.63.129.16/32"),  # Azure's agent on each virtual machine
    ip_network("192.0.0.0/24"),  # protocol assignments
    ip_network("192.88.99.0/24"),  # 6to4 relays
    ip_network("2001::/23"),  # protocol assignments, with Teredo
    ip_network("2002::/16"),  # 6to4
    ip_network("3fff::/20"),  # documentation
]
# Resolvers differ on what 2130706433, 0x7f.1 and 0177.0.0.1 mean, and no real name ends like them.
NUMERIC = re.compile(r"(^|\.)(\d+|0x[\da-f]*)\.?$|:", re.IGNORECASE)


class Refused(Exception):
    """A fetch that the rules forbid."""


def look_up(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if address in NAT64:  # how a network without IPv4 reaches the address in the last four bytes
        return is_public(IPv4Address(address.packed[-4:]))
    if address.version == 6 and address not in GLOBAL_UNICAST:
        return False
    return address.is_global and not address.is_multicast and not any(address in block for block in SPECIAL)


def public_addresses(host: str, resolve: Resolver, seconds: float) -> list[str]:
    """Return the host's IP addresses, or raise Refused unless all are public.

    A number that is oddly spelt raises ValueError.
    """
    addresses = [
        ip_address(found) for found in ([host] if NUMERIC.search(host) else _resolve_within(seconds, resolve, host))
    ]
    if not addresses or not all(map(is_public, addresses)):
        raise Refused(f"{host} is not public")
    return [str(address) for address in addresses]


def _resolve_within(seconds: float, resolve: Resolver, host: str) -> list[str]:
    """A lookup cannot be interrupted, so one that is late is left to end by itself."""
    thread = ThreadPoolExecutor(1)
    lookup = thread.submit(resolve, host)
    thread.shutdown(wait=False)
    return lookup.result(seconds)
