"""Starting as a guest, and signing in with a password."""

from dataclasses import asdict, replace

from taheet_accounts import metrics
from taheet_accounts.players import names
from taheet_accounts.players.attempts import Attempts
from taheet_accounts.players.passwords import Passwords
from taheet_accounts.players.receipts import RETRY_WINDOW_MS
from taheet_accounts.players.sessions import Sessions, SignedIn
from taheet_accounts.players.usernames import Usernames
from taheet_accounts.refusals import Reason
from taheet_accounts.storage import players, sanctions
from taheet_accounts.storage.hashes import digest
from taheet_accounts.storage.player import Player
from taheet_accounts.storage.schema import PLAYERS, REVOKED_SESSIONS
from taheet_accounts.storage.store import Store
from taheet_accounts.words.filter import WordFilter
from taheet_platform.batching import Batcher
from taheet_platform.refusals import Refusal, invalid
from taheet_platform.statements import add_new_rows


class SignIns:
    def __init__(
        self,
        store: Store,
        sessions: Sessions,
        usernames: Usernames,
        passwords: Passwords,
        attempts: Attempts,
        words: WordFilter,
    ) -> None:
        self._store = store
        self._sessions = sessions
        self._usernames = usernames
        self._passwords = passwords
        self._attempts = attempts
        self._words = words
        self.guests = Batcher("create guests", self._create_guests, clock=store.clock)

    async def as_guest(self, name: str, request_id: str, device_name: str, *, load_test: bool) -> SignedIn:
        # The id is public and the request id is a secret, so the first is a hash of the second.
        player_id = digest("guest", request_id)[:32] if request_id else self._store.new_id()
        display_name = names.display_name(name) if name else names.guest_name(player_id)
        if name and not load_test:
            self._words.check_name(display_name, "display_name")
        guest = Player(player_id, display_name, self._store.clock.now_ms(), load_test)
        return await self.guests.submit((guest, device_name))

    async def with_password(self, username: str, password: str, device_name: str) -> SignedIn:
        seen = await self._attempts.check_sign_in(username, await self._usernames.find(username), password)
        clean_hash = await self._passwords.missing_clean_hash(seen, password)
        async with self._store.database.write() as connection:
            player = await players.by_id(connection, seen.player_id, lock=True)
            if player is None or player.password_hash != seen.password_hash:
                raise Refusal(Reason.WRONG_CREDENTIALS)
            await sanctions.check_not_banned(connection, player)
            if clean_hash:
                await players.save(connection, replace(player, clean_password_hash=clean_hash))
            return await self._sessions.open(connection, player, device_name)

    async def _create_guests(self, wanted: list[tuple[Player, str]]) -> list[SignedIn | Exception]:
        ids = [guest.player_id for guest, _ in wanted]
        async with self._store.database.write() as connection:
            # In one order, so that two replicas with the same retries cannot deadlock.
            rows = sorted((asdict(guest) for guest, _ in wanted), key=lambda row: row["player_id"])
            made = await add_new_rows(connection, PLAYERS, rows)
            stored = await players.by_ids(connection, ids)
            if len(made) < len(ids):
                for row in await connection.execute(
                    REVOKED_SESSIONS.select().where(REVOKED_SESSIONS.c.player_id.in_(ids))
                ):
                    stored.pop(row.player_id, None)
            results = [self._claim(stored.get(player_id)) for player_id in ids]
            pairs = zip(results, wanted, strict=True)
            await self._sessions.add(
                connection, [(each, name) for each, (_, name) in pairs if isinstance(each, SignedIn)]
            )
        metrics.ACCOUNT_CHANGES.labels("created").inc(len(made))
        return results

    def _claim(self, guest: Player | None) -> SignedIn | Exception:
        """A request id opens only a new guest who has neither registered nor signed out."""
        too_old_ms = self._store.clock.now_ms() - RETRY_WINDOW_MS
        if guest is None or guest.registered or guest.generation or guest.created_at_ms < too_old_ms:
            return invalid("request_id", "was used before")
        # Every retry comes from the guest's first device.
        return SignedIn(guest, digest("first session", guest.player_id)[:32], self._store.new_secret())
