"""Whose request is it? A forwarded address counts only as far as the proxies on its way are trusted."""

from collections.abc import Iterable
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

MAX_HOPS = 16


class Proxies:
    def __init__(self, trusted: Iterable[IPv4Network | IPv6Network]) -> None:
        self._trusted = tuple(trusted)

    def client_address(self, peer: str, forwarded_for: bytes | None) -> str:
        """The nearest address in the chain that is not a trusted proxy's."""
        address = _parse(peer)
        if address is None:
            return peer
        # Each proxy appends whom it heard from, so only the right end is not the client's own say.
        for hop in reversed((forwarded_for or b"").decode("latin-1").split(",")[-MAX_HOPS:]):
            if (
                not any(address in network for network in self._trusted)
                or (earlier := _parse(hop[:64])) is None
            ):
                break
            address = earlier
        return str(address)


def household(address: str) -> str:
    """What limits are counted by. One IPv6 subscriber has a whole /64 to choose from."""
    parsed = _parse(address) if ":" in address else None
    return str(IPv6Network((int(parsed), 64), strict=False)) if parsed else address


@lru_cache(maxsize=4096)
def _parse(text: str) -> IPv4Address | IPv6Address | None:
    text = text.strip()
    # Some load balancers add the port.
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ip_address(text.partition("%")[0])
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address
