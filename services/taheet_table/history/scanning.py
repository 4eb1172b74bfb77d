"""Feeding the collusion detector from the list of results: each match once, a batch at a time.

Every replica scans. One that finds its batch saved by another drops its own work and rests.
"""

import asyncio
import logging

from taheet_match.terms import Terms
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings
from taheet_table.fair_play.detector import Detector, Pair, is_examined
from taheet_table.fair_play.records import Record
from taheet_table.history import metrics
from taheet_table.history.replays import choices_of
from taheet_table.replaying import PAUSE_SECONDS
from taheet_table.storage.archive import Archive, read_result
from taheet_table.storage.counters import Overtaken
from taheet_table.storage.flags import Findings, Flag, Flags, FlagState
from taheet_table.storage.results import ResultList

log = logging.getLogger(__name__)

#: Small, because on SQLite the workers' commits wait while a batch is saved.
BATCH = 50


class Scanner:
    def __init__(self, service: Service[ServiceSettings]) -> None:
        self._service = service
        self._results = ResultList(service.database)
        self._archive = Archive(service.database)
        self._flags = Flags(service.database)

    async def scan_more(self) -> bool:
        """True if more matches are waiting."""
        progress = await self._flags.progress()
        numbered, end = await self._results.after(progress.scanned)
        metrics.BACKLOG.set(await self._flags.backlog())
        if end == progress.scanned:
            return False
        results = [result for _, encoded in numbered[:BATCH] if is_examined(result := read_result(encoded))]
        played = await self._archive.played([result.room_id for result in results])
        packed, flags = await self._flags.known_of(
            {seat.player_id for each in results for seat in each.seats}
        )
        open_flags = {pair for pair, flag in flags.items() if flag.state == FlagState.OPEN}
        detector = Detector({}, progress.ranked, open_flags, flags.keys() - open_flags)
        latest: dict[Pair, tuple[bytes, int]] = {}
        for result in results:
            try:
                stored_terms, journal = played[result.room_id]
                terms = Terms.from_json(stored_terms)
                outcome, choices = await choices_of(terms, journal)
            except Exception:
                log.exception("a match was left out of the scan", extra={"room_id": result.room_id})
                continue
            for player_id in packed.keys() & terms.people:
                detector.records[player_id] = Record.unpack(packed.pop(player_id))
            for pair, evidence in detector.observe(terms, outcome, choices).items():
                latest[pair] = evidence.SerializeToString(), result.finished_at_ms
        for player_id, record in detector.records.items():
            packed[player_id] = record.pack()
            await asyncio.sleep(PAUSE_SECONDS)
        findings = Findings(numbered[BATCH - 1][0] if len(numbered) > BATCH else end, detector.ranked, packed)
        for pair, (encoded, until_ms) in latest.items():
            if pair in flags:
                findings.renewed.append(flags[pair]._replace(evidence=encoded, evidence_until_ms=until_ms))
            else:
                flag_id, now = self._service.new_id(), self._service.clock.now_ms()
                findings.raised.append(Flag(flag_id, *pair, FlagState.OPEN.value, now, encoded, until_ms))
        try:
            await self._flags.save(progress, findings)
        except Overtaken:
            return False
        metrics.FLAGS_RAISED.inc(len(findings.raised))
        return len(numbered) > BATCH
