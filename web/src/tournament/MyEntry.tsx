// Where the player stands in a tournament, and the one thing that they can do about it.

import { useMemo, useState } from "preact/hooks";
import { newId } from "../api/id";
import { serverNow } from "../api/serverTime";
import { tournaments } from "../api/services";
import {
  type Entrant,
  EntrantState,
  type Tournament,
  TournamentState,
} from "../gen/taheet/matchmaking/v1/tournament_pb";
import { moment } from "../language/format";
import { GuestName, keepGuestName } from "../lounge/GuestName";
import { Confirm } from "../parts/Dialog";
import { Form } from "../parts/fields";
import { useAction } from "../parts/notices";
import { lacksCoins, Obstacle } from "../parts/WayOn";
import { news } from "../words/inbox";
import { reasonText } from "../words/reasons";
import { entry as words } from "../words/tournaments";
import { isArena, isRunning, isRunningKnockout, isToCome, type Keep } from "./live";

interface Props {
  tournament: Tournament;
  keep: Keep;
}

const seatsMore = (tournament: Tournament) =>
  isToCome(tournament) || (isRunning(tournament) && isArena(tournament) && tournament.endsAtMs > serverNow());

function Enter({ tournament, keep }: Props) {
  const requestId = useMemo(newId, []);
  const { tournamentId, entrants, settings } = tournament;
  const { entryFee = 0n, maxEntrants = 0 } = settings ?? {};
  if (entrants >= maxEntrants) return <p class="warning">{reasonText("TOURNAMENT_FULL")}</p>;
  if (lacksCoins(entryFee)) return <Obstacle reason="CANNOT_COVER_FEE" />;
  const enter = async (field: (name: string) => string) => {
    await keepGuestName(field);
    await keep(await tournaments.enterTournament({ tournamentId, requestId }));
  };
  return (
    <Form action={entryFee ? words.enterFor({ n: entryFee }) : words.enter()} onSubmit={enter}>
      <GuestName />
      {entryFee > 0 && <small>{isArena(tournament) ? words.feeHeldInArena() : words.feeHeld()}</small>}
    </Form>
  );
}

function standingText(tournament: Tournament, me: Entrant): string {
  switch (me.state) {
    case EntrantState.ENTERED:
      return tournament.state === TournamentState.SCHEDULED
        ? words.entered({ time: moment(tournament.checkInAtMs) })
        : words.mustCheckIn();
    case EntrantState.WAITING:
      if (isToCome(tournament)) return words.ready();
      if (isArena(tournament)) return seatsMore(tournament) ? words.seating() : words.out();
      return me.round > Math.max(1, tournament.round) ? words.through() : words.seating();
    case EntrantState.PLAYING:
      return me.leaving ? words.leaving() : words.playing();
    case EntrantState.RESTING:
      return words.resting();
    case EntrantState.MISSED:
      return words.missed();
    case EntrantState.REMOVED:
      return reasonText("REMOVED_FROM_TOURNAMENT");
    default:
      return me.place === 1 && tournament.state === TournamentState.FINISHED ? words.champion() : words.out();
  }
}

export function MyStanding({ tournament, me }: { tournament: Tournament; me: Entrant }) {
  const arena = isArena(tournament);
  // Those who go out in a round share a place, which is known when the round ends.
  const placed = arena || !isRunning(tournament) || me.round < tournament.round;
  const figures = [
    me.place > 0 && placed && words.place({ n: me.place }),
    arena && me.matches > 0 && words.points({ n: me.points }),
    me.prize > 0 && news.prize({ n: me.prize }),
  ].filter(Boolean);
  return (
    <p class="lines standing" role="status">
      <b>{standingText(tournament, me)}</b>
      {figures.length > 0 && <span class="warning">{figures.join(" · ")}</span>}
      {me.withheld > 0 && <small>{words.withheld({ n: me.withheld })}</small>}
    </p>
  );
}

/** Withdrawing, or in an arena resting. It asks first only if there is no way back. */
export function StepOut({ tournament, keep }: Props) {
  const [asked, setAsked] = useState(false);
  const [busy, run] = useAction();
  const { tournamentId, me } = tournament;
  const active = me && me.state <= EntrantState.PLAYING && !me.leaving;
  if (!active || !(isToCome(tournament) || isRunning(tournament))) return null;
  const withdraw = () => tournaments.withdrawFromTournament({ tournamentId }).then(keep);
  const forGood = isRunningKnockout(tournament);
  const rests = isArena(tournament) && (me.matches > 0 || me.state === EntrantState.PLAYING);
  return (
    <>
      <button type="button" class="button" aria-busy={busy} onClick={() => (forGood ? setAsked(true) : run(withdraw))}>
        {rests ? words.rest() : words.withdraw()}
      </button>
      {asked && (
        <Confirm
          title={words.withdrawTitle()}
          action={words.withdraw()}
          onConfirm={withdraw}
          onClose={() => setAsked(false)}
        >
          <p>{words.withdrawForGood()}</p>
        </Confirm>
      )}
    </>
  );
}

export function MyEntry({ tournament, keep }: Props) {
  const { tournamentId, state, me } = tournament;
  if (state === TournamentState.CANCELLED) return null;
  if (!me) return seatsMore(tournament) ? <Enter tournament={tournament} keep={keep} /> : null;
  const resting = me.state === EntrantState.RESTING;
  const due = me.state === EntrantState.ENTERED && state !== TournamentState.SCHEDULED;
  const checkIn = () => tournaments.checkIn({ tournamentId }).then(keep);
  return (
    <>
      <MyStanding tournament={tournament} me={me} />
      {(due || resting) && seatsMore(tournament) && (
        <Form action={resting ? words.resume() : words.checkIn()} onSubmit={checkIn} />
      )}
      {me.roomId && (
        <a class="button primary" href={`/room/${me.roomId}`}>
          {words.toTable()}
        </a>
      )}
      {!isRunningKnockout(tournament) && <StepOut tournament={tournament} keep={keep} />}
    </>
  );
}
