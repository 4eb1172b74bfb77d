"""Fuzz our own parsers, one after another. Each goes on from the corpus that its last run left."""

import argparse
import importlib.util
import itertools
import sys
from pathlib import Path

from tests.fuzz.reach import reach
from tests.fuzz.runs import ROOT, Totals, fuzz
from tests.fuzz.target import MODULES, load


def report(name, folder):
    target, totals = load(name), Totals.of(folder)
    corpus = [path.read_bytes() for path in sorted(folder.glob("corpus/*"))]
    reached, missed = reach(target, [*target.seeds(), *corpus])
    print(
        f"{name}: {totals.runs} runs, {totals.cpu_seconds / 60:.1f} min of CPU, "
        f"{totals.inputs:,} inputs, {len(corpus)} kept, {len(reached)} of {len(reached | missed)} lines"
    )
    for file, lines in itertools.groupby(sorted(missed), key=lambda line: line[0]):
        print(f"  not reached in {Path(file).relative_to(ROOT)}:", *(number for _, number in lines))


def main():
    parser = argparse.ArgumentParser(prog="make fuzz ARGS=", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"{', '.join(MODULES)}; all by default")
    parser.add_argument("--seconds", type=int, default=600, help="of CPU for each target; 600 by default")
    parser.add_argument("--seed", type=int, default=0, help="the fuzzer's; a random one by default")
    parser.add_argument("--data", type=Path, default=ROOT / ".cache/fuzz", help="where corpora are kept")
    parser.add_argument("--report", action="store_true", help="only print the totals and the lines reached")
    parser.add_argument("--input", type=Path, help="only judge this one file, such as a finding")
    options = parser.parse_args()
    if unknown := set(options.targets) - set(MODULES):
        parser.error(f"there is no target {min(unknown)!r}; choose from {', '.join(MODULES)}")
    if options.seconds < 1:
        parser.error("--seconds must be 1 or more")
    if options.input:
        if len(options.targets) != 1 or not options.input.is_file():
            parser.error("--input needs one target, and a file")
        load(options.targets[0]).judge(options.input.read_bytes())
        print("Nothing is wrong with how it is answered.")
        return 0
    if not options.report and not importlib.util.find_spec("atheris"):
        parser.error("the fuzzer, atheris, is installed only on Linux x86-64")
    found = False
    for name in options.targets or MODULES:
        folder = options.data.resolve() / name
        if options.report:
            report(name, folder)
            continue
        print(f"{name}: {options.seconds} s of CPU, with its log in {folder / 'log'}", flush=True)
        before = Totals.of(folder).inputs
        finding = fuzz(name, folder, options.seconds, f"-seed={options.seed}")
        print(finding or f"{name}: nothing found in {Totals.of(folder).inputs - before:,} inputs", flush=True)
        found |= bool(finding)
    return int(found)


sys.exit(main())
