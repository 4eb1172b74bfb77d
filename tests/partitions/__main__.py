"""Play while networks split and the database fails over. The last line is JSON."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile

from tests.cluster.commands import APART, ROOT, TIED_TO_US, Failure, expect, run, say
from tests.partitions.programs import programs
from tests.partitions.scenarios import LOSSY, SCENARIOS

from taheet_launcher.errors import LaunchError

NAMES = [*SCENARIOS, LOSSY]
LIFETIME_SECONDS = 1500
# These namespaces have no name, so nothing is left of them once their first process has ended. That is a
# shell, because it collects the processes that lose their parents.
UNSHARE = (*TIED_TO_US, *APART, "--net")
FIRST_PROCESS = ("sh", "-c", f'timeout --foreground --signal=KILL {LIFETIME_SECONDS} "$@"; exit $?', "sh")


def check_rights() -> None:
    why = "this is not root on Linux"
    if sys.platform == "linux" and os.geteuid() == 0:
        try:
            run(*UNSHARE, programs().ip, "link", "add", "one", "type", "veth", "peer", "name", "other")
        except Failure as failure:
            why = str(failure)
        else:
            return
    raise Failure(
        "PARTITIONS AND FAILOVERS WERE NOT TESTED. The suite needs root on Linux, with the right to make "
        f"network and mount namespaces (in a container: --privileged), and {why}"
    )


def main() -> int:
    parser = argparse.ArgumentParser(prog="make partitions ARGS=", description=__doc__)
    parser.add_argument(
        "names", nargs="*", help=f"scenarios, or beginnings of their names: {', '.join(NAMES)}"
    )
    parser.add_argument("--keep-logs", action="store_true", help="even if all is well")
    options = parser.parse_args()
    for wanted in options.names:
        expect(any(name.startswith(wanted) for name in NAMES), f"no scenario is called {wanted}: see --help")
    names = [name for name in NAMES if name.startswith(tuple(options.names) or "")]
    check_rights()
    logs = tempfile.mkdtemp(prefix="taheet-partitions-")
    say(f"The logs are in {logs}{'' if options.keep_logs else ', and are kept if something fails'}")
    suite = (sys.executable, "-m", "tests.partitions.suite", logs, *names)
    # The caller's own variables could point the audit and the load at real stores.
    variables = {name: value for name, value in os.environ.items() if not name.startswith(("TAHEET_", "PG"))}
    status = subprocess.run([*UNSHARE, *FIRST_PROCESS, *suite], cwd=ROOT, env=variables).returncode
    if status == 0 and not options.keep_logs:
        shutil.rmtree(logs)
    return int(status != 0)


try:
    sys.exit(main())
except (Failure, LaunchError) as failure:
    sys.exit(str(failure))
except KeyboardInterrupt:
    sys.exit(130)
