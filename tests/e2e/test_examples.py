"""What someone who writes a client starts from: the exported API, its reference and the examples."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorSet

ROOT = Path(__file__).parents[2]


def run(*command, status=0):
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=400)
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout + result.stderr


def test_curl_alone_plays_a_match_and_resumes(brisk_system):
    printed = run("examples/curl.sh", brisk_system.url)
    assert re.fullmatch(r'Cutting the stream\nResuming with "afterEvent": \d+\nFinished after .*\n', printed)
    assert printed.count('"place"') == 4


@pytest.mark.slow
def test_a_stock_typescript_client_plays_a_match_and_resumes(brisk_system):
    run("make", "example-typescript")
    printed = run("node", "examples/typescript/dist/play.js", brisk_system.url)
    wanted = r"A move out of turn: [A-Z_]+\nResuming after event \d+\nFinished after .*\[\d,\d,\d,\d\]\n"
    assert re.fullmatch(wanted, printed)


@pytest.mark.slow
def test_the_export_compiles_alone_with_its_options_and_overwrites_nothing_else(tmp_path):
    api, built = tmp_path / "api", tmp_path / "api.binpb"
    run(sys.executable, "scripts/export_api.py", api, "--java-package=org.studio")
    run(Path(sys.executable).with_name("buf"), "build", api, "--as-file-descriptor-set", f"--output={built}")
    files = {file.name: file for file in FileDescriptorSet.FromString(built.read_bytes()).file}
    assert {"google/rpc/error_details.proto", "taheet/matchmaking/v1/reason.proto"} <= files.keys()
    services = [service.name for file in files.values() for service in file.service]
    assert "TableService" in services and not re.search("Internal|Operator|Parked", " ".join(services))
    options = files["taheet/table/v1/room.proto"].options
    assert (options.java_package, options.csharp_namespace) == ("org.studio.table.v1", "Taheet.Table.V1")
    assert (options.swift_prefix, options.go_package.rpartition(";")[2]) == ("TaheetTable", "tablev1")
    assert "holds something else" in run(sys.executable, "scripts/export_api.py", tmp_path, status=1)


@pytest.mark.parametrize("page", ["api.md", "operator-api.md"])
def test_every_type_in_the_reference_is_described_in_it(page):
    texts = {name: (ROOT / "docs" / name).read_text("utf-8") for name in (page, "api.md")}
    headings = {
        name: re.findall(r"^### (.*)", text.lower().replace(".", ""), re.M) for name, text in texts.items()
    }
    links = re.findall(r"\]\((api\.md)?#(\w+)\)", texts[page])
    assert len(links) > 100
    assert [anchor for other, anchor in links if anchor not in headings[other or page]] == []
