"""Two gRPC-web clients from other makers each sign in, read refusals, and play a match from its stream."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from google.rpc import error_details_pb2, status_pb2

from taheet_gateway.policy.routes import every_method

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent


def run(*command):
    done = subprocess.run(command, cwd=HERE, capture_output=True, encoding="utf-8", timeout=240)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def descriptor_file(tmp_path_factory):
    """The API as the clients read it, so that they need no generated code."""
    files = {}

    def add(file):
        for dependency in file.dependencies:
            add(dependency)
        files[file.name] = file

    api = {method.containing_service.file for method in every_method()}
    for file in (*api, status_pb2.DESCRIPTOR, error_details_pb2.DESCRIPTOR):
        add(file)
    descriptors = FileDescriptorSet()
    for file in files.values():
        file.CopyToProto(descriptors.file.add())
    path = tmp_path_factory.mktemp("interop") / "api.binpb"
    path.write_bytes(descriptors.SerializeToString())
    return path


@pytest.fixture(scope="module")
def installed():
    lock, stamp = HERE / "package-lock.json", HERE / "node_modules" / ".installed-lock"
    if not stamp.exists() or stamp.read_bytes() != lock.read_bytes():
        run("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")
        shutil.copy(lock, stamp)


@pytest.mark.parametrize("script", ["connect.js", "google.js"])
def test_a_client_that_we_did_not_write_plays_a_match(script, installed, descriptor_file, system):
    seen = json.loads(run("node", script, system.url, descriptor_file))
    assert seen["name"] == "ليلى"
    assert seen["unaryRefusal"] == {
        "code": 16,
        "message": "Sign in first: this call needs an access token.",
        "reason": "TOKEN_MISSING",
    }
    assert (seen["streamRefusal"]["code"], seen["streamRefusal"]["reason"]) == (5, "ROOM_NOT_FOUND")
    numbers = seen["numbers"]
    assert numbers == list(range(numbers[0], numbers[-1] + 1))
    assert seen["plays"] >= 13 and seen["lastEvent"] == "matchEnded"
