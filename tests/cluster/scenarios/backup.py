"""The chart's backup is all that is left of a release, and a new one goes on from it."""

from tests.cluster.background import complete
from tests.cluster.commands import Failure, expect, say
from tests.cluster.outcome import Outcome
from tests.cluster.people import People, people_at
from tests.cluster.release import Release
from tests.cluster.source import checkout

from taheet_client import Client, Refused


def run(release: Release, outcome: Outcome) -> None:
    namespace = release.namespace
    release.change("--set=backup.enabled=true")
    with people_at(release.entrance()) as people:
        paid, running = complete(people.staked_lounge()), complete(people.staked_lounge())
        complete(paid.finish(outcome))
        complete(running.play(cards_each=1))
        everyone = [*paid.people, *running.people]
        wallets = [complete(person.wallet.coins()) for person in everyone]

        succeeded, last_line = release.run_now("backup")
        expect(succeeded, f"the backup failed: {last_line}")
        say(f"Backed up to {last_line}")
        latecomer = complete(people.guest())

        say("Uninstalling, and deleting the volumes of PostgreSQL and NATS")
        namespace.helm("uninstall", "taheet", "--wait", "--cascade=foreground")
        namespace.kubectl("delete", "pvc", "data-taheet-postgresql-0", "data-taheet-nats-0")
        restore = "--set=backup.enabled=true,backup.restore.file=latest"
        release.deploy("install", checkout(), restore, "--wait-for-jobs")
        release.change("--set=backup.restore.file=")
        release.entrance()

        restored = [complete(person.wallet.coins()) for person in everyone]
        expect(restored == wallets, f"the wallets were {wallets}, and are restored as {restored}")
        complete(_expect_unknown(latecomer))
        complete(paid.finish(outcome))
        complete(running.finish(outcome))
        say("The staked match that the backup caught is finished and paid")
        complete(_play_anew(people, outcome))


async def _expect_unknown(latecomer: Client) -> None:
    """This shows that the data came from the backup, and not from a volume that was left."""
    try:
        await latecomer.accounts.resume(latecomer.refresh_token)
    except Refused as refusal:
        expect(not refusal.retryable, f"accounts does not answer: {refusal}")
    else:
        raise Failure("a guest who signed up after the backup is still known")


async def _play_anew(people: People, outcome: Outcome) -> None:
    await (await people.staked_lounge()).finish(outcome)
