import pytest

from taheet_match.partitions import PARTITION_COUNT, partition_of
from taheet_table.cluster.shares import shares


def rebalanced(owners, workers):
    """What the workers do with their shares: hand on the surplus, and claim what is free."""
    share, kept = shares(owners, workers), []
    for owner in owners:
        kept.append(owner if kept.count(owner) < share.get(owner, 0) else None)
    takers = iter([worker for worker in workers for _ in range(share[worker] - kept.count(worker))])
    return [owner or next(takers) for owner in kept]


def test_a_room_keeps_its_partition_for_ever():
    assert [partition_of("0" * 32), partition_of("f" * 32)] == [208, 17]


@pytest.mark.parametrize("count", [1, 2, 3, 7, 40])
def test_a_new_worker_takes_its_share_and_nothing_else_moves(count):
    workers = [f"old-{number}" for number in range(count)]
    before = rebalanced([None] * PARTITION_COUNT, workers)
    after = rebalanced(before, [*workers, "new"])
    assert {now for was, now in zip(before, after, strict=True) if was != now} == {"new"}
    assert after.count("new") == PARTITION_COUNT // (count + 1)
    assert max(map(after.count, workers)) - after.count("new") <= 1


def test_only_the_partitions_of_a_worker_that_left_move():
    before = rebalanced([None] * PARTITION_COUNT, list("abcde"))
    after = rebalanced(before, list("abde"))
    assert {was for was, now in zip(before, after, strict=True) if was != now} == {"c"}
