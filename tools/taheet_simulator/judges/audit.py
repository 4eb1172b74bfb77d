"""`taheet audit` itself, on a copy of the stores as they are at one moment."""

import asyncio
import math
import tempfile
from pathlib import Path

from taheet_audit.audit import audit
from taheet_audit.report import Report
from taheet_simulator.core.world import Check, World
from taheet_simulator.edges.sql.server import Server


def run_audit(world: World, server: Server, *, settled: bool) -> Report:
    """Unfinished work is a finding once the system has `settled`, and before that never."""
    with tempfile.TemporaryDirectory(prefix="taheet-simulate-") as folder:
        for name, image in server.backup().items():
            Path(folder, f"{name}.db").write_bytes(image)
        grace = -math.inf if settled else math.inf
        report = asyncio.run(audit(lambda name: f"sqlite:///{folder}/{name}.db", grace_seconds=grace))
    for finding in report.findings:
        world.violate(Check.AUDIT, finding.subject, f"{finding.check}: {finding.detail}")
    for name in server.stores:
        if name in report.unread:
            world.violate(Check.AUDIT, name, "the audit could not read it")
    return report
