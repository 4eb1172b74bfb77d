"""The emulated machine: its disks, and the command that runs it."""

import hashlib
import io
import json
import shutil
import tarfile
from pathlib import Path
from typing import Any

import yaml
from tests.cluster.cache import cached
from tests.cluster.commands import run
from tests.cluster.emulated.control_plane import CERTIFICATE
from tests.cluster.emulated.layout import KUBECONFIG, STATE, TAP
from tests.cluster.images import trees
from tests.cluster.images.trees import Tree
from tests.cluster.programs import program
from tests.cluster.source import checkout, released

# With no address randomisation, code that was translated for one process serves the next. Coarse timers
# and one processor spare the emulator switches between processes, which are what costs it most.
KERNEL_OPTIONS = (
    "taheet.emulated root=/dev/nvme0n1 rootwait rw console=ttyS0 quiet panic=-1 net.ifnames=0 "
    "norandmaps nokaslr mitigations=off init_on_alloc=0 tsc=reliable no_timer_check nowatchdog apparmor=0 "
    "highres=off preempt=none audit=0"
)
# While it is busy, the machine's clock advances 2 ns an instruction, and so falls behind ours. On our clock,
# idle pods' timers would take half of the emulator, and deadlines would pass for no fault of theirs.
CLOCK = "shift=1,sleep=on"


def write_disks() -> list[str]:
    """Returns the command that starts the machine."""
    boot = shutil.copytree(Path(__file__).parent / "boot", STATE / "boot")
    shutil.copy(KUBECONFIG, boot)
    shutil.copy(CERTIFICATE, boot)
    (boot / "images").mkdir()
    disks = []
    for label, (tree, configs) in _images().items():
        _write_archive(boot / "images" / f"{label}.tar", label, configs)
        disks.append(_disk_of(tree, label))
    disks.append(_write_disk(STATE, boot, "boot", 16))
    node = trees.from_packages("node")
    root = _disk_of(node, "node", spare_megabytes=16_000)
    return [
        program("qemu-system-x86_64"),
        *("-accel", "tcg,tb-size=1024", "-cpu", "Westmere", "-smp", "1", "-m", "6G"),
        *("-icount", CLOCK),
        *("-nodefaults", "-no-reboot", "-display", "none", "-serial", "stdio"),
        *("-kernel", str(node.files / "vmlinuz"), "-append", KERNEL_OPTIONS),
        *("-drive", f"file={root},format=raw,if=none,id=root,snapshot=on"),
        *("-device", "nvme,drive=root,serial=root", "-device", "virtio-rng-pci"),
        *(word for disk in disks for word in ("-drive", f"file={disk},format=raw,if=virtio,readonly=on")),
        *("-nic", f"tap,ifname={TAP},script=no,downscript=no,model=virtio-net-pci"),
    ]


def _images() -> dict[str, tuple[Tree, dict[str, dict[str, Any]]]]:
    """By disk label: its files, and the configuration of each image that has them, by the image's name."""
    sources = (checkout(), released())
    stores = trees.from_packages("stores")
    stand_ins = {"pause:emulated": {"Entrypoint": ["/usr/bin/catatonit", "-P"], "User": "65535:65535"}}
    for source in sources:
        values = yaml.safe_load((source.chart / "values.yaml").read_text())
        stand_ins[values["postgresql"]["bundled"]["image"]] = stores.config
        stand_ins[values["nats"]["bundled"]["image"]] = {"Cmd": ["nats-server"], **trees.debian().config}
    ours = {source: trees.taheet(source) for source in sources}
    return {"stores": (stores, stand_ins)} | {
        source.name: (tree, {source.image: _trusting_nobody(tree.config)}) for source, tree in ours.items()
    }


def _trusting_nobody(config: dict[str, Any]) -> dict[str, Any]:
    """No pod can reach a public server, and parsing the public authorities slows every Python's start."""
    others = [variable for variable in config["Env"] if not variable.startswith("SSL_CERT_FILE=")]
    return config | {"Env": [*others, "SSL_CERT_FILE=/dev/null"]}


def _disk_of(tree: Tree, label: str, spare_megabytes: int = 100) -> Path:
    def write(folder: Path) -> None:
        _write_disk(folder, tree.files, label, 2 * tree.megabytes() + spare_megabytes)

    return cached(f"disk-{label}", tree.folder.name, write) / "disk"


def _write_disk(folder: Path, files: Path, label: str, megabytes: int) -> Path:
    layout = ("-t", "ext4", "-O", "^has_journal,^metadata_csum", "-b", "4096", "-i", "8192", "-L", label)
    run(program("mke2fs"), "-q", *layout, "-d", files, folder / "disk", f"{megabytes}M", seconds=900)
    return folder / "disk"


def _write_archive(path: Path, label: str, configs: dict[str, dict[str, Any]]) -> None:
    """As `docker save` would, but the one layer holds only the label of the disk. See start.sh."""
    layer = _tar({"disk": label.encode()})
    layers = {"type": "layers", "diff_ids": [f"sha256:{hashlib.sha256(layer).hexdigest()}"]}
    files, manifest = {"layer.tar": layer}, []
    for number, (name, config) in enumerate(configs.items()):
        image = {"architecture": "amd64", "os": "linux", "config": config, "rootfs": layers}
        files[f"{number}.json"] = json.dumps(image).encode()
        manifest.append({"Config": f"{number}.json", "RepoTags": [name], "Layers": ["layer.tar"]})
    path.write_bytes(_tar(files | {"manifest.json": json.dumps(manifest).encode()}))


def _tar(files: dict[str, bytes]) -> bytes:
    whole = io.BytesIO()
    with tarfile.open(fileobj=whole, mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return whole.getvalue()
