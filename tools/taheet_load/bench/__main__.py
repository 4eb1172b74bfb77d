"""Benchmarks of the whole system. Run them from the repository's root, on an otherwise quiet machine."""

import argparse
from itertools import product

import psutil

from taheet_launcher.open_files import raise_open_file_limit
from taheet_load.bench import cost, endurance, isolation, takeover, tickets, tournament
from taheet_load.bench.rig import ENGINES
from taheet_load.tables.guest import Transport

parser = argparse.ArgumentParser(prog="make bench ARGS=", description=__doc__)
KINDS = [
    "cost",
    "window",
    "turnover",
    "tickets",
    "quiet",
    "scale",
    "soak",
    "overload",
    "isolation",
    "takeover",
    "tournament",
]
parser.add_argument("what", nargs="?", default="cost", choices=KINDS)
parser.add_argument("--rounds", type=int, default=3, choices=range(1, 10), help="for cost and isolation")
parser.add_argument(
    "--engine", choices=ENGINES, help="without it: both for turnover and scale, else PostgreSQL"
)
parser.add_argument(
    "--transport", type=Transport, choices=Transport, help="for turnover and scale; both without"
)
parser.add_argument("--stages", type=int, choices=cost.TURNOVER, help="for turnover; both without")
parser.add_argument("--rate", type=int, default=600, choices=range(1, 5001), metavar="N", help="for tickets")
parser.add_argument("--minutes", type=int, default=20, choices=range(1, 241), metavar="N", help="for soak")
parser.add_argument("--kills", type=int, default=10, choices=range(1, 101), metavar="N", help="for takeover")
parser.add_argument(
    "--players", type=int, default=1024, choices=range(4, 4097), metavar="N", help="for tournament"
)
options = parser.parse_args()
raise_open_file_limit()
engine = options.engine or "PostgreSQL"
engines = [options.engine] if options.engine else ENGINES
set_ups = list(product(engines, [options.transport] if options.transport else Transport))
before, met = psutil.cpu_times(), True
match options.what:
    case "cost":
        cost.beside_peers(options.rounds)
    case "window":
        cost.by_batch_window(engine)
    case "turnover":
        cost.with_turnover(set_ups, [options.stages] if options.stages else cost.TURNOVER)
    case "tickets":
        tickets.at_rate(engine, options.rate)
    case "quiet":
        cost.when_quiet()
    case "scale":
        cost.at_scale(set_ups)
    case "isolation":
        isolation.beside_greedy_guests(options.rounds)
    case "takeover":
        takeover.after_kills(options.kills)
    case "tournament":
        met = tournament.with_kills(engine, options.players)
    case "soak":
        endurance.soak(engine, options.minutes)
    case "overload":
        endurance.overload(engine)
after = psutil.cpu_times()
print(
    f"Other virtual machines took {(after.steal - before.steal) / (sum(after) - sum(before)):.0%} of the CPU."
)
if not met:
    raise SystemExit("A target was missed.")
