"""An HTTP server that answers as it is told to, for the faults that a real gateway cannot be made to have."""

import asyncio
import base64
from collections import defaultdict, deque
from dataclasses import dataclass

from aiohttp import web
from google.protobuf.message import Message
from google.rpc import error_details_pb2, status_pb2

from taheet_client.frames import CONTENT_TYPE, TRAILERS, frame

OK = frame(b"grpc-status: 0\r\n", TRAILERS)
HANG, BREAK = "hang", "break"


def refusal(code, reason, **metadata):
    status = status_pb2.Status(code=code)
    status.details.add().Pack(error_details_pb2.ErrorInfo(domain="taheet", reason=reason, metadata=metadata))
    details = base64.b64encode(status.SerializeToString()).rstrip(b"=")
    lines = b"grpc-status: %d\r\ngrpc-message: not%%20now\r\ngrpc-status-details-bin: %s\r\n" % (
        code,
        details,
    )
    return frame(lines, TRAILERS)


@dataclass
class Call:
    body: bytes
    token: str


class ScriptedGateway:
    def __init__(self):
        self.calls = defaultdict(list)
        self.sockets_refused = 0
        self._answers = defaultdict(deque)

    def answer(self, method, *steps):
        """Queue one call's answer: messages, raw frames, HANG, BREAK, or one whole HTTP response."""
        self._answers[method].append(steps)

    async def __aenter__(self):
        self._runner = web.ServerRunner(
            web.Server(self._serve, handler_cancellation=True), shutdown_timeout=0.1
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def _serve(self, request):
        if request.method == "GET":
            self.sockets_refused += 1
            return web.Response(text="The page that release 0.1.0 gives for any path.")
        method = request.path.rpartition("/")[2]
        token = request.headers.get("authorization", "").removeprefix("Bearer ")
        self.calls[method].append(Call((await request.read())[5:], token))
        steps = self._answers[method].popleft()
        if isinstance(steps[0], web.Response):
            return steps[0]
        response = web.StreamResponse(headers={"content-type": CONTENT_TYPE})
        await response.prepare(request)
        for step in steps:
            if step is HANG:
                await asyncio.Future()
            elif step is BREAK:
                request.transport.close()
            else:
                await response.write(frame(step.SerializeToString()) if isinstance(step, Message) else step)
        return response
