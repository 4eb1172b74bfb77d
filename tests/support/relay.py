"""A TCP relay on loopback whose connections can go silent, as those to a failed primary do."""

import asyncio
from contextlib import asynccontextmanager, suppress

from taheet_launcher.ports import LOOPBACK


class Relay:
    def __init__(self, target_port):
        self.target_port = target_port
        self.port = 0
        self._era = 0
        self._writers = []
        self._answering = True
        self._server = None

    def go_silent(self):
        """The open connections acknowledge what is sent and never answer. New ones work."""
        self._era += 1

    def stop_answering(self):
        """New connections are accepted, and hear nothing."""
        self._answering = False

    def answer_again(self):
        self._answering = True

    def stop_listening(self):
        self._server.close()

    def break_connections(self):
        for writer in self._writers:
            writer.close()

    async def _join(self, reader, writer):
        if not self._answering:
            self._writers.append(writer)
            return
        their_reader, their_writer = await asyncio.open_connection(LOOPBACK, self.target_port)
        self._writers += [writer, their_writer]
        await asyncio.gather(self._copy(reader, their_writer), self._copy(their_reader, writer))

    async def _copy(self, reader, writer):
        era = self._era
        with suppress(OSError):
            while data := await reader.read(65536):
                if era == self._era:
                    writer.write(data)
        if era == self._era:
            writer.close()


@asynccontextmanager
async def relay_to(port):
    relay = Relay(port)
    relay._server = server = await asyncio.start_server(relay._join, LOOPBACK, 0)
    relay.port = server.sockets[0].getsockname()[1]
    try:
        yield relay
    finally:
        relay.stop_listening()
        relay.break_connections()
