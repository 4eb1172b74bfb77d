"""Faults planted in the shipped code, to show that the targets can fail.

Alone, it prints what each target's seeds make of each plant. With the engine's arguments, it fuzzes a journal
reader that lacks one of its checks.
"""

import itertools
import json
import multiprocessing
import sys
from typing import NamedTuple
from unittest import mock

from tests.fuzz.target import load

HTTP = "taheet_gateway.transports.http."
SOCKET = "taheet_gateway.transports.socket.connection.Socket."


class Plant(NamedTuple):
    target: str
    where: str
    fault: object
    complaint: str


def _loses_single_bytes(connection, data):
    if len(data) > 1:
        connection._reader.feed(data)


def _nothing(*_, **__):
    pass


PLANTS = {
    "a short read is lost": Plant(
        "http", HTTP + "connection.Connection.data_received", _loses_single_bytes, "depends on the reads"
    ),
    "a broken request gets no answer": Plant(
        "http", HTTP + "requests.RequestReader.give_up", lambda reader, _: reader.stop(), "no whole answer"
    ),
    "a connection is never timed out": Plant(
        "http", HTTP + "connection.Connection.attend", _nothing, "no time limit"
    ),
    "an answer has no status": Plant(
        "grpc-web", "taheet_gateway.transports.grpc_web.OK_TRAILERS", b"", "without a status"
    ),
    "an error in JSON is not caught": Plant(
        "connect",
        "taheet_gateway.transports.json_messages.parse",
        lambda text, _: json.loads(text),
        "it logged",
    ),
    "fragments are ignored": Plant("websocket", SOCKET + "_hear_fragment", _nothing, "a call has no answer"),
    "a closed socket is kept": Plant("websocket", SOCKET + "on_ws_disconnected", _nothing, "it left"),
    "a long number is refused by Python": Plant(
        "records", "taheet_rules.record_files._integer", int, "in Python's words"
    ),
    "a parser never returns": Plant(
        "records",
        "taheet_rules.record_files._skip_gap",
        lambda *_: any(False for _ in itertools.count()),
        "of CPU",
    ),
    "a parser takes a gigabyte": Plant(
        "journal", "taheet_match.journal.read_line", lambda _: bytes(2**30), "MemoryError"
    ),
}


def complaint_about(name):
    plant = PLANTS[name]
    target = load(plant.target)
    with mock.patch(plant.where, plant.fault), mock.patch("tests.fuzz.target.MAX_CPU_SECONDS", 1):
        try:
            for seed in target.seeds():
                target.judge(seed)
        except Exception as error:
            return repr(error)
    return ""


def main(arguments):
    if arguments:
        from tests.fuzz import engine

        with mock.patch("taheet_match.journal._check_fits", _nothing):
            engine.main(*arguments)
    for plant in PLANTS.values():
        load(plant.target)
    load("http").check(b"GET")
    # A process for each, since a plant may leave the gateway in any state.
    with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        print(json.dumps(dict(zip(PLANTS, pool.map(complaint_about, PLANTS, chunksize=1), strict=True))))


if __name__ == "__main__":
    main(sys.argv[1:])
