"""What a move costs, and how that changes with the load."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from statistics import median

from taheet_load.bench.peers import PEERS, measure_peer
from taheet_load.bench.rig import ENGINES, Measured, fresh_rig
from taheet_load.tables.guest import Transport

TABLES, THINK_MS, SECONDS = 500, 500, 20
#: The gateway's, and the table worker's. The last pair are the defaults.
WINDOWS_MS = ((0, 0), (10, 0), (17, 8), (45, 25))
#: By a match's stages: the seconds to measure, and those to play first so that the tables fall out of step.
TURNOVER = {9: (420, 3), 1: (60, 30)}

SetUps = Sequence[tuple[str, Transport]]


def beside_peers(rounds: int) -> None:
    """Each round measures them all, so that a slow spell of the machine falls on all alike."""
    rows: dict[str, list[tuple[float, ...]]] = defaultdict(list)
    ours: dict[str, list[Measured]] = defaultdict(list)
    for number in range(1, rounds + 1):
        for name in PEERS:
            peer = measure_peer(name, TABLES, THINK_MS, SECONDS)
            keys = ("server_cpu_us_per_move", "moves_per_second", "move_p50_ms", "move_p99_ms")
            rows[name].append(tuple(peer[key] for key in keys))
            print(f"round {number}, {name}: {rows[name][-1][0]:.0f} µs", flush=True)
        for engine, transport in product(ENGINES, Transport):
            with fresh_rig(engine) as rig:
                run = rig.measure(rig.plan(TABLES, THINK_MS, SECONDS, transport=transport))
            ours[name := f"{engine}, {transport}"].append(run)
            report = run.report
            rows[f"TAHEET, {name}"].append(
                (run.us_per_move, report.moves_per_second, report.move_p50_ms, report.move_p99_ms)
            )
            print(f"round {number}, TAHEET on {name}: {_summary(run)}", flush=True)
    medians = {name: [median(column) for column in zip(*runs, strict=True)] for name, runs in rows.items()}
    print(f"\nMedians of {rounds}: {TABLES} four-seat tables, {THINK_MS} ms to think, {SECONDS} s")
    print(
        f"{'':30}{'µs a move':>10}{'moves/s':>9}{'p50 ms':>8}{'p99 ms':>8}",
        *(f"{'× ' + p:>15}" for p in PEERS),
    )
    for name, (cost, rate, p50, p99) in medians.items():
        ratios = (f"{cost / medians[peer][0]:15.2f}" for peer in PEERS)
        print(f"{name:30}{cost:10.0f}{rate:9.0f}{p50:8.1f}{p99:8.1f}", *ratios)
    for name, runs in ours.items():
        print(f"µs a move on {name}: {_parts(runs)}")


def with_turnover(set_ups: SetUps, lengths: Iterable[int]) -> None:
    """Windows that are about a match long, so that each move bears its share of opening and settling."""
    for stages in lengths:
        seconds, settle_seconds = TURNOVER[stages]
        for engine, transport in set_ups:
            peer = measure_peer("boardgame.io", TABLES, THINK_MS, SECONDS)["server_cpu_us_per_move"]
            with fresh_rig(engine) as rig:
                plan = rig.plan(TABLES, THINK_MS, seconds, stages=stages, transport=transport)
                run = rig.measure(plan, settle_seconds)
            print(
                f"{engine}, {transport}, {stages}-stage matches: {_summary(run)}, "
                f"{run.report.matches_finished} matches ended; "
                f"{run.us_per_move / peer:.2f} × boardgame.io's {peer:.0f} µs; {_parts([run])}",
                flush=True,
            )


def by_batch_window(engine: str) -> None:
    """Gathering moves for longer makes each cheaper and later."""
    for link, commit in WINDOWS_MS:
        with fresh_rig(
            engine, TAHEET_LINK_BATCH_MS=str(link), TAHEET_COMMIT_WINDOW_SECONDS=str(commit / 1000)
        ) as rig:
            run = rig.measure(rig.plan(TABLES, THINK_MS, SECONDS, transport=Transport.SOCKET))
        print(f"{engine}, socket, windows of {link} and {commit} ms: {_summary(run)}", flush=True)


def when_quiet() -> None:
    for engine in ENGINES:
        with fresh_rig(engine) as rig:
            lone = rig.measure(rig.plan(1, 100, 15), settle_seconds=0).report
        print(f"{engine}, one table: p50 {lone.move_p50_ms} ms, p99 {lone.move_p99_ms} ms")
        with fresh_rig(engine) as rig:
            rig.idle_share(5)
            shares = rig.idle_share(30)
        parts = ", ".join(f"{part} {share:.2%}" for part, share in shares.items())
        print(f"{engine}, idle: {sum(shares.values()):.2%} of a core ({parts})")


def at_scale(set_ups: SetUps) -> None:
    peer = measure_peer("boardgame.io", 2000, 3000, SECONDS)
    print(f"boardgame.io, 2,000 tables: {peer['server_kib_per_table']} KiB a table", flush=True)
    for engine, transport in set_ups:
        runs, name = {}, f"{engine}, {transport}"
        for tables, think_ms in ((2000, 3000), (200, 235)):
            with fresh_rig(engine) as rig:
                run = runs[tables] = rig.measure(rig.plan(tables, think_ms, SECONDS, transport=transport))
            print(f"{name}, {tables} tables: {_summary(run)}", flush=True)
        added = runs[2000].added_bytes
        kib = added.total() / 1024 / 2000
        print(f"{name}: {kib:.0f} KiB a table, {kib / peer['server_kib_per_table']:.2f} × boardgame.io")
        print(", ".join(f"{part} {size / 1024 / 2000:.0f}" for part, size in added.most_common()))
        growth = runs[2000].us_per_move / runs[200].us_per_move
        print(f"{name}: a move at 2,000 tables costs {growth:.2f} × one at 200")


def _parts(runs: Sequence[Measured]) -> str:
    parts = {part for run in runs for part in run.cpu_seconds}
    cost_of = {p: median(run.cpu_seconds.get(p, 0) * 1e6 / run.report.moves for run in runs) for p in parts}
    return ", ".join(f"{p} {cost_of[p]:.0f}" for p in sorted(cost_of, key=cost_of.__getitem__, reverse=True))


def _summary(run: Measured) -> str:
    report = run.report
    limited = "; THE GENERATOR WAS A LIMIT" if report.generator_limited else ""
    return (
        f"{run.us_per_move:.0f} µs a move, {report.moves_per_second:.0f} moves/s, "
        f"p99 {report.move_p99_ms} ms, {report.players_seated} players, {report.errors} errors, "
        f"generator {report.generator_cpu_share:.0%} of a core{limited}"
    )
