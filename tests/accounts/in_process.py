"""The real wiring of accounts in the test's own process, with a clock that the test moves."""

import asyncio
import re

import jwt
from tests.gateway.wire import METHODS

from taheet_platform.clock import Clock, now_ms
from taheet_platform.service import Service
from taheet_proto.accounts.v1 import accounts_pb2 as pb
from taheet_proto.api.v1.api_pb2 import ROLE_ADMINISTRATOR
from taheet_proto.api.v1.caller_pb2 import Caller


class MovedClock(Clock):
    ahead_ms = 0

    def now_ms(self):
        return now_ms() + self.ahead_ms


class Accounts(Service):
    """Its handlers and loops run only when the test calls them, as a player or else as an operator."""

    def __init__(self, settings, database):
        super().__init__("accounts", settings, database, clock=MovedClock())
        self.handlers, self.loops, self.doing = {}, {}, ""

    def serve(self, descriptor, handlers):
        for method in descriptor.methods:
            self.handlers[method.name] = getattr(
                handlers, re.sub(r"(?<!^)(?=[A-Z])", "_", method.name).lower()
            )

    def every(self, name, seconds, work, **_):
        if name != "outbox":
            self.loops[name] = work
        return asyncio.Event()

    def spawn(self, name, work):
        if name in ("nats", "notices"):
            work.close()
        else:
            super().spawn(name, work)

    async def call(self, request, player=None):
        caller = Caller(operator_name="Huda", operator_role=ROLE_ADMINISTRATOR, action_id=self.new_id())
        if player:
            token = jwt.decode(player.access_token, options={"verify_signature": False})
            caller = Caller(
                player_id=token["sub"], token_generation=token["generation"], session_id=token.get("sid")
            )
        self.doing = METHODS[request.DESCRIPTOR].name
        return await self.handlers[self.doing](request, caller)

    async def guest(self, name=""):
        return await self.call(pb.CreateGuestRequest(display_name=name))

    async def run_loops(self):
        for name, work in self.loops.items():
            self.doing = name
            await work()

    async def wait(self, ms):
        self.clock.ahead_ms += ms
        await self.run_loops()
