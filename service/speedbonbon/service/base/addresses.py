"""Network addresses: where to dial a listener, and which callers count as one visitor."""

import ipaddress
import re
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network

Address = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network

_MAPPED = IPv6Network("::ffff:0:0/96")
_TRANSLATED = IPv6Network("64:ff9b::/96")
_WITH_PORT = re.compile(r"\[(.*)\](?::\d+)?|([^:]*):\d+")


def dialled(listening: str) -> str:
    """Where this machine reaches a port. One on `[::]` takes IPv4 too, which every machine has."""
    host, _, port = listening.rpartition(":")
    return f"127.0.0.1:{port}" if host.strip("[]") in ("0.0.0.0", "::") else listening


def address_in(text: str) -> Address:
    """The text may have a port and a zone. An IPv4 address in IPv6's form is given as IPv4."""
    if match := _WITH_PORT.fullmatch(text):
        text = match[1] or match[2] or ""
    address = ipaddress.ip_address(text.partition("%")[0])
    if address in _MAPPED or address in _TRANSLATED:
        return IPv4Address(address.packed[-4:])
    return address


def visitor_at(address: Address) -> str:
    """Whoever has one IPv6 address has all of its /64."""
    return str(address if address.version == 4 else IPv6Network((int(address), 64), strict=False))


def site_of(visitor: str) -> str | None:
    """One customer of an IPv6 provider may have as much as a /48."""
    return str(IPv6Network(visitor).supernet(new_prefix=48)) if ":" in visitor else None


def proxy_networks(entries: Iterable[str]) -> list[Network]:
    networks: list[Network] = []
    for entry in entries:
        if entry == "*":
            networks += [IPv4Network("0.0.0.0/0"), IPv6Network("::/0")]
            continue
        try:
            network = ipaddress.ip_network(entry)
        except ValueError as error:
            raise ValueError(
                f"`trusted_proxies` takes addresses, and networks such as 10.0.0.0/8: {error}"
            ) from None
        if network.version == 6 and network.subnet_of(_MAPPED):
            network = IPv4Network((network.network_address.packed[-4:], network.prefixlen - 96))
        networks.append(network)
    return networks


class Visitors:
    def __init__(self, trusted_proxies: Iterable[str]) -> None:
        self._proxies = proxy_networks(trusted_proxies)

    def behind(self, peer: Address, forwarded_for: Iterable[str]) -> str:
        """Each proxy adds its own peer at the end, so all before a stranger may be made up."""
        for hop in reversed(",".join(forwarded_for).split(",")):
            if not any(peer in network for network in self._proxies):
                break
            try:
                peer = address_in(hop.strip())
            except ValueError:
                break
        return visitor_at(peer)
