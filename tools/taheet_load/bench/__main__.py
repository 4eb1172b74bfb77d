"""Benchmarks of the whole system. Run them from the repository's root, on an otherwise quiet machine."""

import argparse

from taheet_launcher.open_files import raise_open_file_limit
from taheet_load.bench import cost, endurance, isolation, takeover
from taheet_load.bench.rig import ENGINES

parser = argparse.ArgumentParser(prog="make bench ARGS=", description=__doc__)
parser.add_argument(
    "what",
    nargs="?",
    default="cost",
    choices=["cost", "window", "turnover", "quiet", "scale", "soak", "overload", "isolation", "takeover"],
)
parser.add_argument("--rounds", type=int, default=3, choices=range(1, 10), help="for cost and isolation")
parser.add_argument("--engine", default="PostgreSQL", choices=ENGINES, help="for window, soak and overload")
parser.add_argument("--minutes", type=int, default=20, choices=range(1, 241), metavar="N", help="for soak")
parser.add_argument("--kills", type=int, default=10, choices=range(1, 101), metavar="N", help="for takeover")
options = parser.parse_args()
raise_open_file_limit()
match options.what:
    case "cost":
        cost.beside_peers(options.rounds)
    case "window":
        cost.by_batch_window(options.engine)
    case "turnover":
        cost.with_turnover()
    case "quiet":
        cost.when_quiet()
    case "scale":
        cost.at_scale()
    case "isolation":
        isolation.beside_greedy_guests(options.rounds)
    case "takeover":
        takeover.after_kills(options.kills)
    case "soak":
        endurance.soak(options.engine, options.minutes)
    case "overload":
        endurance.overload(options.engine)
