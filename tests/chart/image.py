"""What the Dockerfile builds, made by running its own instructions in a folder that stands for `/`."""

import os
import re
import shlex
import shutil
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from tests.chart.programs import run
from tests.chart.rendering import ROOT

NEXT_MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9999", "{last}"


def upgrade():
    names = sa.inspect(op.get_bind()).get_table_names()
    table = min(n for n in names if n.startswith("{prefix}") and not n.endswith(("_version", "_revision")))
    op.add_column(table, sa.Column("added_later", sa.Integer))
"""


@dataclass(frozen=True)
class Image:
    root: Path
    environment: dict[str, str]
    user: str

    def files(self):
        return {path: path.lstat().st_mtime_ns for path in self.root.rglob("*")}

    @property
    def python(self):
        return self.root / "opt/taheet/bin/python"


def build(root):
    def placed(text):
        return re.sub(r"(?<![\w/])/opt/", f"{root}/opt/", text)

    context = {line[1:] for line in (ROOT / ".dockerignore").read_text().split() if line.startswith("!")}
    base = root / "base"
    base.mkdir()
    (base / "python").symlink_to(Path(sys.executable).resolve())
    tools = {"PATH": f"{base}{os.pathsep}{os.environ['PATH']}", "VIRTUAL_ENV": ""}
    work, environment, user, kept = root, {}, "root", set()
    for line in (ROOT / "Dockerfile").read_text().replace("\\\n", " ").splitlines():
        match line.split(maxsplit=1):
            case ["WORKDIR", path]:
                work = root / path.lstrip("/")
                work.mkdir(exist_ok=True)
            case ["FROM", stage]:
                building = stage.endswith("AS build")
            # The last stage's commands change the base, which here is this machine.
            case ["RUN", command] if building:
                run("sh", "-c", placed(command), cwd=work, environment=tools)
            case ["COPY", paths] if paths.startswith("--from="):
                kept.add(Path(placed(paths.split()[1])))
            case ["COPY", paths]:
                *sources, target = paths.split()
                assert set(sources) <= context, ".dockerignore leaves out what the Dockerfile copies"
                for source in sources:
                    _copy(ROOT / source, work / target)
            case ["ENV", pairs]:
                environment |= dict(pair.split("=", 1) for pair in shlex.split(placed(pairs)))
            case ["USER", name]:
                user = name
    # Only what the last stage copies reaches the image.
    for left in {*root.glob("opt/*"), root / "src"} - kept:
        shutil.rmtree(left)
    return Image(root, environment, user)


def next_release(image, folder):
    """The image of a later release, where each service has one more migration, which fails if run twice."""
    for migrations in image.root.glob("opt/taheet/lib/*/site-packages/taheet_*/migrations"):
        package = shutil.copytree(migrations.parent, folder / migrations.parent.name)
        last = max(path.name[:4] for path in migrations.glob("[0-9]*.py"))
        # Social may share ranking's schema.
        prefix = "social_" if package.name == "taheet_social" else ""
        (package / "migrations/9999_next.py").write_text(NEXT_MIGRATION.format(last=last, prefix=prefix))
    return replace(image, environment=image.environment | {"PYTHONPATH": str(folder)})


def _copy(source, target):
    if source.is_dir():
        shutil.copytree(source, target, ignore=shutil.ignore_patterns("__pycache__"))
    else:
        shutil.copy(source, target)
