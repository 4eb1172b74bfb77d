"""The VAPID key, by which push services know this installation: the operators' own, or one made here."""

import asyncio
import importlib
from typing import TYPE_CHECKING

from taheet_social.settings import SocialSettings
from taheet_social.storage.schema import PUSH_KEY
from taheet_social.storage.store import Store

if TYPE_CHECKING:
    from taheet_social.push.protocol import PushClient


class PushKeys:
    def __init__(self, store: Store, settings: SocialSettings) -> None:
        self._store = store
        self._supplied = settings.push_private_key.get_secret_value().strip()
        self._contact = settings.push_contact
        self._client: PushClient | None = None
        self._making = asyncio.Lock()

    async def client(self) -> "PushClient":
        """Raises ValueError for a supplied key that cannot be used."""
        async with self._making:
            if self._client is None:
                # In a thread, as it would hold up everyone's presence for a third of a second.
                protocol = await asyncio.to_thread(importlib.import_module, "taheet_social.push.protocol")
                key = self._supplied or await self._keep(protocol.new_private_key())
                self._client = protocol.PushClient(key, self._contact, self._store.clock)
        return self._client

    async def close(self) -> None:
        if self._client:
            await self._client.close()

    async def _keep(self, fresh: str) -> str:
        """The first that any replica has stored."""
        adding = self._store.database.insert(PUSH_KEY).values(name="vapid", private_key=fresh)
        async with self._store.database.write() as connection:
            await connection.execute(adding.on_conflict_do_nothing())
            return str((await connection.execute(PUSH_KEY.select())).one().private_key)
