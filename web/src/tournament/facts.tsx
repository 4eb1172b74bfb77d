// What a list and a tournament's own page both say of it.

import { CalendarClock, Trophy, Users } from "lucide-preact";
import { serverTimeKnown } from "../api/serverTime";
import { type Tournament, TournamentState } from "../gen/taheet/matchmaking/v1/tournament_pb";
import { countdown, moment } from "../language/format";
import { Coin } from "../parts/figures";
import { useServerNow } from "../parts/measure";
import { bracket, entrantCount, formats, states, tournaments as words } from "../words/tournaments";
import { isArena, isRunning, isToCome } from "./live";

const COUNTDOWN_MS = 3_600_000;

export const roundName = ({ rounds }: Tournament, round: number) =>
  round === rounds.length ? bracket.final() : bracket.roundN({ n: round });

function When({ tournament }: { tournament: Tournament }) {
  const now = useServerNow(1000);
  const { startsAtMs, endsAtMs, round } = tournament;
  const text = () => {
    if (isToCome(tournament)) {
      if (!startsAtMs) return words.whenStarted({ time: moment(endsAtMs) });
      const left = Number(startsAtMs) - now;
      return serverTimeKnown.value && left < COUNTDOWN_MS
        ? words.startsIn({ time: countdown(left) })
        : moment(startsAtMs);
    }
    if (!isRunning(tournament)) return moment(startsAtMs || endsAtMs);
    if (!isArena(tournament)) return roundName(tournament, round || 1);
    return endsAtMs > now ? words.endsIn({ time: countdown(Number(endsAtMs) - now) }) : words.lastTables();
  };
  return <>{text()}</>;
}

export function Tags({ tournament: { state, settings } }: { tournament: Tournament }) {
  const live = state === TournamentState.CHECK_IN || state === TournamentState.RUNNING;
  return (
    <>
      <span class="tag">{formats[settings?.format ?? 0]?.()}</span>
      <span class={live ? "tag gold" : "tag"}>{states[state]?.()}</span>
    </>
  );
}

export function Facts({ tournament }: { tournament: Tournament }) {
  const { entrants, pool, settings } = tournament;
  return (
    <span class="terms">
      <span>
        <CalendarClock />
        <When tournament={tournament} />
      </span>
      {entrants > 0 && (
        <span>
          <Users />
          {entrantCount(entrants)}
        </span>
      )}
      {(isToCome(tournament) || (isRunning(tournament) && isArena(tournament))) && (
        <span>
          <Coin />
          {settings?.entryFee ? words.fee({ n: settings.entryFee }) : words.free()}
        </span>
      )}
      {pool > 0 && (
        <span>
          <Trophy />
          {words.pool({ n: pool })}
        </span>
      )}
    </span>
  );
}
