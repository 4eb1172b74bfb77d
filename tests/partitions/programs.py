"""The programs that the suite runs. They are fetched first, because its network has no way out."""

import functools
import os
from dataclasses import dataclass
from pathlib import Path

from tests.cluster.programs import program

from taheet_launcher import debian
from taheet_launcher.nats import find_nats_server
from taheet_launcher.postgres import find_postgres

#: Patroni runs as `nobody`, who cannot read root's home folder.
CACHE = Path("/var/cache/taheet")


@dataclass(frozen=True)
class Programs:
    ip: str
    nats: str
    etcd: Path
    patroni: tuple[Path, Path]
    postgres: Path
    #: What Patroni and PostgreSQL need in their environment.
    variables: dict[str, str]


@functools.cache
def programs() -> Programs:
    patroni = debian.unpack(["patroni", "python3-etcd"], with_dependencies=True, cache=CACHE)
    postgres, needs = find_postgres()
    python = next(path for root in (patroni, Path("/")) if (path := root / "usr/bin/python3").exists())
    libraries = [*map(str, patroni.glob("usr/lib/*-linux-*")), *needs.values()]
    return Programs(
        ip=program("ip"),
        nats=find_nats_server(),
        etcd=debian.unpack(["etcd-server"], cache=CACHE) / "usr/bin/etcd",
        patroni=(python, patroni / "usr/bin/patroni"),
        postgres=postgres,
        variables={
            "PYTHONPATH": str(patroni / "usr/lib/python3/dist-packages"),
            "LD_LIBRARY_PATH": os.pathsep.join(libraries),
        },
    )
