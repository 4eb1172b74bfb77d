"""How partitions are shared among workers."""

from collections import Counter
from collections.abc import Collection, Sequence


def shares(owners: Sequence[str | None], workers: Collection[str]) -> dict[str, int]:
    """How many partitions each worker should own. The odd ones go to those who own most, so that few move."""
    held = Counter(owners)
    ranked = sorted(workers, key=lambda worker: (-held[worker], worker))
    each, odd = divmod(len(owners), len(ranked) or 1)
    return {worker: each + (rank < odd) for rank, worker in enumerate(ranked)}
