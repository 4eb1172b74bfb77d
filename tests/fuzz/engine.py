"""One target under libFuzzer, which ends the process itself. Its arguments are NAME FOLDER FLAG…"""

import gc
import sys
from pathlib import Path
from types import FunctionType

import atheris
from tests.fuzz.target import files_of, load

# For leaks; `Target.judge` has the caps on one input.
PROCESS_MEGABYTES = 1024
# For libFuzzer's limits by the clock, which a paused process would pass. To atheris, 0 does not mean none.
NEVER_SECONDS = 10**6


def instrument(files):
    """By function and not on import, which would take in whole packages and start much more slowly."""
    for each in gc.get_objects():
        if type(each) is FunctionType and each.__code__.co_filename in files:
            atheris.instrument_func(each)


def write_seeds(target, folder):
    folder.mkdir(exist_ok=True)
    paths = []
    for number, seed in enumerate(target.seeds()):
        paths.append(path := folder / str(number))
        path.write_bytes(seed)
    return paths


def main(name, folder, *flags):
    target, folder = load(name), Path(folder)
    for part in ("corpus", "findings"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    # A list and not a folder, whose order would be the file system's.
    (folder / "seeds.list").write_text(",".join(map(str, write_seeds(target, folder / "seeds"))))
    escaped = ("".join(f"\\x{byte:02x}" for byte in word) for word in target.words())
    (folder / "words.dict").write_text("".join(f'"{word}"\n' for word in escaped))
    target.check(next(iter(target.seeds())))  # What is made once is made outside the caps.
    instrument(files_of(target.parsers + target.guides))
    gc.freeze()
    arguments = [
        name,
        str(folder / "corpus"),
        f"-seed_inputs=@{folder / 'seeds.list'}",
        f"-dict={folder / 'words.dict'}",
        f"-artifact_prefix={folder / 'findings'}/",
        f"-max_len={target.max_bytes}",
        f"-timeout={NEVER_SECONDS}",
        f"-rss_limit_mb={PROCESS_MEGABYTES}",
        f"-report_slow_units={NEVER_SECONDS}",
        "-reload=0",
        "-print_final_stats=1",
        *flags,
    ]
    atheris.Setup(arguments, target.judge)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
