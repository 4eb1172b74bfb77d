"""Delay and loss for whatever is routed into a TUN device. Many kernels are built without netem."""

import fcntl
import heapq
import os
import random
import select
import struct
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from tests.cluster.commands import Failure

DEVICE = "slow"
# From <linux/if_tun.h>.
TUNSETIFF, IFF_TUN, IFF_NO_PI = 0x400454CA, 0x0001, 0x1000


@contextmanager
def slow_link(delay_seconds: float, loss: float) -> Iterator[None]:
    """The device lasts as long as the block. Delays vary by half either way, so packets are reordered too."""
    try:
        device = os.open("/dev/net/tun", os.O_RDWR)
    except OSError as error:
        raise Failure(f"DELAY AND LOSS WERE NOT TESTED: this kernel gives no TUN device ({error})") from None
    over = threading.Event()
    carrier = threading.Thread(target=_carry, args=(device, delay_seconds, loss, over))
    try:
        fcntl.ioctl(device, TUNSETIFF, struct.pack("16sH22x", DEVICE.encode(), IFF_TUN | IFF_NO_PI))
        carrier.start()
        yield
    finally:
        over.set()
        if carrier.is_alive():
            carrier.join()
        os.close(device)


def _carry(device: int, delay_seconds: float, loss: float, over: threading.Event) -> None:
    chance, on_the_way = random.Random(1), list[tuple[float, bytes]]()
    while not over.is_set():
        wait = on_the_way[0][0] - time.monotonic() if on_the_way else 0.05
        if wait <= 0:
            os.write(device, heapq.heappop(on_the_way)[1])
        elif select.select([device], [], [], wait)[0]:
            packet = os.read(device, 65536)
            if chance.random() >= loss:
                heapq.heappush(
                    on_the_way, (time.monotonic() + delay_seconds * chance.uniform(0.5, 1.5), packet)
                )
