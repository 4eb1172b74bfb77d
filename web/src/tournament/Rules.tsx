import type { Tournament } from "../gen/taheet/matchmaking/v1/tournament_pb";
import { percent, whole } from "../language/format";
import { Coin, Medal, Terms } from "../parts/figures";
import { goThrough, minuteCount, rules, seatCount, tournaments as words } from "../words/tournaments";
import { isArena, isToCome } from "./live";

function Prizes({ tournament }: { tournament: Tournament }) {
  const { settings, prizes, pool } = tournament;
  if (!settings || !(pool || settings.entryFee)) return null;
  return (
    <section class="panel stack">
      <h2>{words.prizes()}</h2>
      <ol class="prizes">
        {settings.prizePercents.map((share, index) => (
          <li key={index}>
            <Medal place={index + 1} />
            <small class="lines">{percent(share / 100)}</small>
            <b>{whole(prizes[index] ?? 0)}</b>
            <Coin />
          </li>
        ))}
      </ol>
      <small>
        {settings.entryFee > 0 && isToCome(tournament) && words.poolGrows()} {rules.prizeLimit()}
      </small>
    </section>
  );
}

export function Rules({ tournament }: { tournament: Tournament }) {
  const { settings } = tournament;
  if (!settings) return null;
  const { seats, advance, stages, speed, arenaMinutes, minEntrants } = settings;
  const [play, ties, absence] = isArena(tournament)
    ? [rules.arena({ length: minuteCount(arenaMinutes) }), rules.arenaTies(), rules.arenaAbsence()]
    : [`${rules.knockout({ who: goThrough(advance) })} ${rules.byes()}`, rules.knockoutTies(), rules.knockoutAbsence()];
  const checkIn = `${rules.checkIn({ least: minEntrants })} ${rules.onePlace()}`;
  return (
    <>
      <Prizes tournament={tournament} />
      <section class="panel stack">
        <h2>{words.about()}</h2>
        <Terms seats={seatCount(seats)} of={{ stages, speed }} />
        <ol class="steps">
          {[play, checkIn, rules.tableTies(), ties, absence, rules.unrated()].map((rule) => (
            <li key={rule}>{rule}</li>
          ))}
        </ol>
      </section>
    </>
  );
}
