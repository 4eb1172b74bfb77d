"""What the targets in make/cluster.mk run."""

import argparse
import json
import os
import secrets
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

from tests.cluster.commands import Failure, expect, say
from tests.cluster.delivery import deliver
from tests.cluster.emulated import lifecycle
from tests.cluster.emulated.layout import LOGS
from tests.cluster.images import trees
from tests.cluster.namespace import Namespace
from tests.cluster.release import Release
from tests.cluster.source import checkout, released
from tests.cluster.suite import SCENARIOS, run_scenarios

OURSELVES = (sys.executable, "-m", "tests.cluster")


def test(options: argparse.Namespace) -> int:
    result = _test_given_cluster(options) if options.use_kubeconfig else _test_emulated_cluster(options)
    print(json.dumps(result))
    return 0 if all(result["scenarios"].values()) else 1


def _test_given_cluster(options: argparse.Namespace) -> dict[str, Any]:
    namespace = Namespace(options.namespace or f"taheet-test-{secrets.token_hex(3)}")
    namespace.exists()
    sources = [checkout(), *([released()] if "upgrade" in options.only else [])]
    images = {source: deliver(source, options.push_to) for source in sources}
    say(f"Using the namespace {namespace.name} of {namespace.kubectl('config', 'current-context').strip()}")
    try:
        release = Release(namespace, images, options.values, options.ingress_address)
        return run_scenarios(release, options.only, options.fail_fast)
    finally:
        if not options.namespace:
            say(f"Removing the namespace {namespace.name}")
            namespace.remove()


def _test_emulated_cluster(options: argparse.Namespace) -> dict[str, Any]:
    given = options.namespace or options.push_to or options.ingress_address
    expect(not given, "--namespace, --push-to and --ingress-address go with --use-kubeconfig")
    lifecycle.start(outlive_us=False)
    try:
        sizes = {source.name: trees.taheet(source).megabytes() for source in (checkout(), released())}
        command = lifecycle.inside(*OURSELVES, *sys.argv[1:], "--use-kubeconfig", "--namespace=taheet")
        output = subprocess.run(command, stdout=subprocess.PIPE, text=True).stdout
    finally:
        lifecycle.stop()
    expect(output, f"the suite ended with no result: see {LOGS}")
    return {
        **json.loads(output),
        "image_megabytes": sizes | {"base": trees.from_packages("python").megabytes()},
    }


def up(_: argparse.Namespace) -> int:
    lifecycle.start(outlive_us=True)
    try:
        expect(subprocess.run(lifecycle.inside(*OURSELVES, "install")).returncode == 0, "the install failed")
    except BaseException:
        lifecycle.stop()
        raise
    say("Try: make cluster-run CMD='kubectl get pods -A'")
    return 0


def install(_: argparse.Namespace) -> int:
    namespace = Namespace("taheet")
    Release(namespace, {checkout(): checkout().image}, [], "").install_afresh(checkout())
    say(f"Inside the cluster, TAHEET is at http://{namespace.get('service', 'taheet')['spec']['clusterIP']}")
    return 0


def run_inside(options: argparse.Namespace) -> int:
    expect(options.command.strip(), "give a command, as in: make cluster-run CMD='kubectl get pods -A'")
    command = lifecycle.inside("sh", "-c", options.command)
    os.execvp(command[0], command)


def down(_: argparse.Namespace) -> int:
    say("Removed the emulated cluster" if lifecycle.stop() else "No emulated cluster is running")
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m tests.cluster")
    commands = parser.add_subparsers(required=True)
    for name, action in {"up": up, "install": install, "down": down}.items():
        commands.add_parser(name).set_defaults(action=action)
    runner = commands.add_parser("run")
    runner.set_defaults(action=run_inside)
    runner.add_argument("command")
    tester = commands.add_parser("test", description="Play TAHEET on real pods. See docs/cluster.md.")
    tester.set_defaults(action=test)
    option = tester.add_argument
    option("--only", nargs="+", choices=SCENARIOS, default=SCENARIOS, help="run only these scenarios")
    option("--fail-fast", action="store_true", help="stop at a failure, and do not install afresh")
    option("--values", type=Path, action="append", default=[], metavar="FILE", help="more chart values")
    option("--use-kubeconfig", action="store_true", help="use kubectl's cluster, not an emulated one")
    option("--push-to", metavar="REPOSITORY", help="build the images and push them there")
    option("--ingress-address", default="", metavar="HOST", help="where the ingress has its port 443")
    option("--namespace", help="use and keep this namespace; one that the suite did not make is refused")
    return parser


if __name__ == "__main__":
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    arguments = _parser().parse_args()
    try:
        sys.exit(arguments.action(arguments))
    except Failure as failure:
        sys.exit(f"Error: {failure}")
    except KeyboardInterrupt:
        sys.exit(130)
