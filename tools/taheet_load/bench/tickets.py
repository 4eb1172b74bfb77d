"""How many Ranked tickets a second the system seats, and which part spends the CPU."""

from collections import Counter

import uvloop

from taheet_load import matchmaking
from taheet_load.bench.rig import fresh_rig

SECONDS = 15


def at_rate(engine: str, rate: int) -> None:
    marks: dict[str, Counter[str]] = {}
    with fresh_rig(engine) as rig:

        def mark(phase: str, done: int, size: int) -> None:
            if done == size:
                marks[phase] = rig.cpu_seconds()

        token = rig.system.credentials.operator
        report = uvloop.run(
            matchmaking.run(rig.system.url, rate, SECONDS, mark, queue_id="", operator_token=token)
        )
    print(
        f"{engine}, {rate} tickets a second for {SECONDS} s: {report.seated} of {report.tickets} seated, "
        f"{report.seated_twice} twice, {report.errors} errors; wait p50 {report.wait_p50_ms} ms, "
        f"p99 {report.wait_p99_ms} ms; generator {report.generator_cpu:.0%} of a core"
    )
    used = marks["Seating"] - marks["Signing up"]
    parts = ", ".join(f"{part} {seconds * 1e6 / report.tickets:.0f}" for part, seconds in used.most_common())
    print(f"{used.total() * 1e6 / report.tickets:.0f} µs a ticket: {parts}")
