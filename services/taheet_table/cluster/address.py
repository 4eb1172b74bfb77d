"""Where gateways and other workers reach this worker."""

from taheet_platform.service import CannotStart
from taheet_table.settings import TableSettings


def advertised_address(settings: TableSettings) -> str:
    host = (settings.advertise_host or settings.host).strip().strip("[]")
    if host in ("*", "0.0.0.0", "::"):
        raise CannotStart("set TAHEET_ADVERTISE_HOST to the address at which gateways reach this worker")
    return f"[{host}]:{settings.port}" if ":" in host else f"{host}:{settings.port}"
