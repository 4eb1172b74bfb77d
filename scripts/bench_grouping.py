"""Compare the CPU time of grouping 100,000 waiting tickets with that of grouping 10,000."""

import json
import random
import statistics
import sys
import time

from taheet_matchmaking.queues.grouping import Waiting, Window, group

SIZES = (10_000, 100_000)
ROUNDS = 9
TARGET = 15
NOW_MS = 60_000
WINDOW = Window(start=150, growth_per_second=50)


def queue_of(size: int, rng: random.Random) -> list[Waiting]:
    """Bell-shaped ratings and waits of up to 20 seconds, oldest first as the store gives them."""
    arrivals = sorted(NOW_MS - rng.randrange(20_000) for _ in range(size))
    return [Waiting(rng.randbytes(16).hex(), round(rng.gauss(1500, 300)), since) for since in arrivals]


def cpu_ms(waiting: list[Waiting]) -> float:
    began = time.process_time()
    tables = group(waiting, 4, WINDOW, NOW_MS, bots_after_ms=10_000)
    spent = time.process_time() - began
    if sum(map(len, tables)) < 0.99 * len(waiting):
        sys.exit("The pass left more than 1 % of the tickets waiting, so its time says nothing.")
    return spent * 1000


def main() -> int:
    rng = random.Random(1)
    rounds = [[cpu_ms(queue_of(size, rng)) for size in SIZES] for _ in range(ROUNDS)]
    small, large = (statistics.median(times) for times in zip(*rounds, strict=True))
    ratio = large / small
    print(f"Median of {ROUNDS}: {small:.1f} ms for {SIZES[0]:,} tickets, {large:.1f} ms for {SIZES[1]:,}.")
    print(f"That is {ratio:.1f} times as long; the target is at most {TARGET}.")
    print(json.dumps({"small_ms": round(small, 2), "large_ms": round(large, 2), "ratio": round(ratio, 2)}))
    return 0 if ratio <= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
