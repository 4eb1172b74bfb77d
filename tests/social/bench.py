"""How soon a change of presence reaches the last of many friends. Exits 1 if any takes over a second.

The friends are split over two gateways, each with its own replica of social, and each has a connection of
their own. A time runs from just before the player acts until the last friend's client has read the news.
"""

import argparse
import asyncio
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from tests.social.world import People, Screen, befriend, social_system
from tests.support.waiting import eventually

from taheet_launcher.open_files import raise_open_file_limit
from taheet_launcher.postgres import LocalPostgres
from taheet_proto.social.v1.friends_pb2 import ACTIVITY_IN_LOUNGE, ACTIVITY_ONLINE, ACTIVITY_UNSPECIFIED

TARGET_SECONDS = 1


async def measure(system, friends, rounds):
    loop, times = asyncio.get_running_loop(), defaultdict(list)
    async with People(system) as people:
        star, screens = await people.guest("Star"), []
        for number in range(friends):
            friend = await (people.far_guest() if number % 2 else people.guest())
            await befriend(friend, star)
            screens.append(await people.screen(friend))

        async def timed(name, activity, act):
            await asyncio.sleep(0.5)
            began = loop.time()
            result = await act()
            await eventually(lambda: all(each.of(star).activity == activity for each in screens), name)
            times[name].append(max(each.updates[-1][0] for each in screens) - began)
            return result

        async def connect():
            return Screen(star, background=False)

        for _ in range(rounds):
            own = await timed("comes online", ACTIVITY_ONLINE, connect)
            lounge = await timed("opens a Lounge", ACTIVITY_IN_LOUNGE, star.lounges.create)
            await timed("leaves it", ACTIVITY_ONLINE, lambda it=lounge: star.lounges.leave(it))
            await timed("hides", ACTIVITY_UNSPECIFIED, star.friends.hide_presence)
            await timed("shows again", ACTIVITY_ONLINE, lambda: star.friends.hide_presence(False))
            await timed("disconnects", ACTIVITY_UNSPECIFIED, own.close)
    return times


def main():
    parser = argparse.ArgumentParser(prog="make bench-presence ARGS=", description=__doc__)
    parser.add_argument("--friends", type=int, default=200, choices=range(1, 501), metavar="N")
    parser.add_argument("--rounds", type=int, default=10, choices=range(1, 101), metavar="N")
    options = parser.parse_args()
    raise_open_file_limit()
    with (
        tempfile.TemporaryDirectory(prefix="taheet-bench-", dir="/var/tmp") as name,
        LocalPostgres(Path(name) / "postgres") as postgres,
        social_system(Path(name) / "data", postgres.new_database()) as system,
    ):
        times = asyncio.run(measure(system, options.friends, options.rounds))
    print(f"Until the last of {options.friends} friends knows, over {options.rounds} rounds:")
    for change, seconds in times.items():
        median, slowest = statistics.median(seconds) * 1000, max(seconds) * 1000
        print(f"{change:16}median {median:4.0f} ms, slowest {slowest:4.0f} ms")
    return int(max(map(max, times.values())) > TARGET_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
