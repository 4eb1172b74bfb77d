"""Which partition a room is in. Gateways route by it, and table workers own rooms by it."""

import zlib

#: Fixed for the life of a database, and the most workers that can have rooms.
PARTITION_COUNT = 256


def partition_of(room_id: str) -> int:
    return zlib.crc32(room_id.encode()) % PARTITION_COUNT
