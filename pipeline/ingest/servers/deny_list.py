"""The addresses of some of a server's clients, as a list to block, without those that must not be blocked."""

from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import pandas as pd

from clickscape.pipeline.ingest.servers.addresses import MANY_AGENTS, PRIVATE, network_of
from clickscape.pipeline.wording import counted

SEARCH_AGENTS = (
    r"(?i)googlebot|google-inspectiontool|adsbot-google|mediapartners-google|storebot-google|bingbot|bingpreview|msnbot"
    r"|duckduckbot|yandex\w*bot|yandeximages|baiduspider|applebot|yahoo! slurp|seznambot|sogou|yeti/|qwantbot"
)
# Where the crawlers of Google, Bing, Apple, Yandex and Baidu mostly come from.
SEARCH_NETWORKS = (
    "66.249.64.0/19 2001:4860:4801::/48 157.55.39.0/24 207.46.13.0/24 40.77.167.0/24 52.167.144.0/24 17.0.0.0/8 "
    "5.255.192.0/18 95.108.128.0/17 213.180.192.0/19 180.76.15.0/24 220.181.108.0/24 123.125.71.0/24"
)
OWN_AGENTS = r"(?i)internal dummy connection|^ELB-HealthChecker|^kube-probe|^GoogleHC"
OWN, SEARCH, PROXY, SHARED, DOUBT = "own", "search", "proxy", "shared", "doubt"
REASONS = {
    OWN: "the site’s own, private or no IP address",
    PROXY: "a proxy’s or a CDN’s: blocking one would lock out all who come through it",
    SEARCH: "search engines’ crawlers, by their network or their own word",
    SHARED: "also used by people outside this group",
    DOUBT: "maybe a person’s, who only took the same path as a script",
}


@dataclass(frozen=True, eq=False)
class DenyList:
    """`table` has a row for each address: address, and why it is `spared` (a key of REASONS), or an empty text."""

    table: pd.DataFrame

    @classmethod
    def of(cls, clients: pd.DataFrame) -> "DenyList":
        """From all of a log's clients: address, agent, and the flags `chosen`, `automated`, `scanning`, `own`, `doubt`.

        One that is scanning is listed even if it gives a search crawler's name, as impostors do.
        """
        agent, chosen = clients["agent"], clients["chosen"]
        signs = {
            "chosen": chosen,
            OWN: clients["own"] | agent.str.contains(OWN_AGENTS),
            SEARCH: agent.str.contains(SEARCH_AGENTS) & ~clients["scanning"],
            SHARED: ~chosen & ~clients["automated"],
            DOUBT: chosen & clients["doubt"],
        }
        found = pd.DataFrame(signs).groupby(clients["address"]).sum().query("chosen > 0")
        parsed, networks = list(map(_parsed, found.index)), found.index.map(network_of)
        engines = list(map(ip_network, SEARCH_NETWORKS.split()))
        tests = {
            OWN: (found[OWN] > 0) | (networks == PRIVATE) | pd.isna(parsed),
            PROXY: (networks != "") | (found[SHARED] >= MANY_AGENTS),
            SEARCH: (found[SEARCH] > 0) | pd.array([any(ip in net for net in engines) for ip in _valid(parsed)], bool),
            SHARED: found[SHARED] > 0,
            DOUBT: (found[DOUBT] > 0) & (found["chosen"] == 1),
        }
        spared = pd.Series("", found.index, dtype="str").case_when([(test, why) for why, test in tests.items()])
        addresses = [str(ip or "") for ip in parsed]
        return cls(pd.DataFrame({"address": addresses, "spared": spared.to_numpy()}, dtype="str"))

    @property
    def addresses(self) -> list[str]:
        return self.table["address"][self.table["spared"] == ""].drop_duplicates().tolist()

    @property
    def remarks(self) -> list[str]:
        """What was left off the list, in sentences."""
        counts = self.table["spared"].value_counts()
        return [f"Left off {_addresses(counts[key])}: {why}." for key, why in REASONS.items() if key in counts]

    @property
    def summary(self) -> str:
        return f"{_addresses(len(self.addresses))} to block."

    def plain(self) -> str:
        """An address a line."""
        return "".join(f"{address}\n" for address in self.addresses)

    def nginx(self) -> str:
        """A file to `include` in a `server` block."""
        comments = "".join(f"# {line}\n" for line in (self.summary, *self.remarks))
        return comments + "".join(f"deny {address};\n" for address in self.addresses)


def _addresses(count: int) -> str:
    return counted(count, "address") if count == 1 else f"{count:,} addresses"


def _parsed(text: str) -> IPv4Address | IPv6Address | None:
    """Nothing but a real address may reach a server's configuration."""
    try:
        address = ip_address(text.partition("%")[0])
    except ValueError:
        return None
    return None if address.is_unspecified else getattr(address, "ipv4_mapped", None) or address


def _valid(parsed: list[IPv4Address | IPv6Address | None]) -> list[IPv4Address | IPv6Address]:
    return [each or IPv4Address(0) for each in parsed]
