import { Film, RotateCcw, Trophy } from "lucide-preact";
import { useLoad } from "../api/hooks";
import { backoff, pause } from "../api/pause";
import { economy, ranking } from "../api/services";
import { Stoppages } from "../bulletin/Bulletin";
import { Emblem } from "../cards/CardFace";
import { StakeState } from "../gen/taheet/economy/v1/economy_pb";
import { CloseReason, type MatchResult, Outcome, RoomKind } from "../gen/taheet/game/v1/game_pb";
import { whole } from "../language/format";
import { WithFriends, WithTournaments } from "../laterParts";
import { Rematch } from "../lounge/Rematch";
import { Change, Coin } from "../parts/figures";
import { Title } from "../parts/heading";
import { useAction } from "../parts/notices";
import { go } from "../router";
import { SafetyButton } from "../safety/SafetyDialog";
import { peopleIn } from "../safety/subjects";
import { startPractice } from "../screens/Practice";
import type { Company } from "../table/narration";
import { tournamentOfRoom } from "../tournament/address";
import { common, kinds } from "../words/common";
import { results, table } from "../words/table";
import { tournamentBar } from "../words/tournamentBar";
import { headline } from "./headline";
import { Scores } from "./scores";

const ASKINGS = 20;

/** Ratings and coins follow the end of a match by a moment. `ask` gives nothing until they have. */
async function awaited<Answer>(signal: AbortSignal, ask: () => Promise<Answer | undefined>) {
  for (let asked = 0; asked < ASKINGS && !signal.aborted; asked++) {
    const answer = await ask();
    if (answer) return answer;
    await pause(backoff(asked + 1), signal);
  }
  return undefined;
}

const awaitRatings = (roomId: string, signal: AbortSignal) =>
  awaited(signal, async () => {
    const { applied, changes } = await ranking.getRatingChanges({ roomId }, { signal });
    return applied ? changes : undefined;
  });

const awaitSettlement = (roomId: string, signal: AbortSignal) =>
  awaited(signal, async () => {
    const settlement = await economy.getSettlement({ roomId }, { signal });
    return settlement.state === StakeState.HELD ? undefined : settlement;
  });

function Again({ result: { kind, roomId } }: { result: MatchResult }) {
  const [busy, run] = useAction();
  if (kind === RoomKind.LOUNGE) return <Rematch roomId={roomId} />;
  const again = async () =>
    kind === RoomKind.PRACTICE ? startPractice({ replace: true }) : go("/ranked", { replace: true });
  return (
    <button type="button" class="button primary" aria-busy={busy} onClick={() => run(again)}>
      <RotateCcw />
      {results.again()}
    </button>
  );
}

function whyUnfinished({ outcome, closeReason, voidedByStaff }: MatchResult): string {
  if (outcome === Outcome.VOIDED) return voidedByStaff ? results.voidedByStaff() : results.voided();
  if (closeReason === CloseReason.IDLE) return results.closedIdle();
  return closeReason === CloseReason.REPLACED ? results.closedReplaced() : results.closed();
}

export function MatchOver({ result, company }: { result: MatchResult; company: Company }) {
  const { roomId, kind, standings } = result;
  const finished = result.outcome === Outcome.FINISHED;
  const rated = finished && kind === RoomKind.RANKED;
  const ratings = useLoad(async (signal) => (rated ? awaitRatings(roomId, signal) : undefined), roomId).data;
  const mine = standings.find(({ seat }) => seat === company.me);
  const rating = ratings?.find(({ seat }) => seat === company.me);
  const gained = mine !== undefined && mine.coins > 0;
  const withheld =
    useLoad(async (signal) => (gained ? awaitSettlement(roomId, signal) : undefined), roomId).data?.withheld ?? 0n;
  const tournamentId = tournamentOfRoom(roomId);
  const people = peopleIn(company, roomId);
  const { text, won } = headline(standings, company.me);
  return (
    <main class={standings.length > 6 ? "match-over stack crowded" : "match-over stack"}>
      <div class={won ? "laurel won" : "laurel"}>{won ? <Trophy /> : <Emblem />}</div>
      <Title text={result.outcome === Outcome.VOIDED ? results.voidedTitle() : text} />
      <p class="muted centred">
        <bdi>{tournamentId ? tournamentBar.one() : kinds[kind]?.()}</bdi>
        {kind === RoomKind.PRACTICE && ` · ${table.doesNotCount()}`}
      </p>
      {mine && result.stake > 0 && (
        <dl class="tiles gains">
          <div>
            <dt>{common.coins()}</dt>
            <dd>
              <Coin />
              <Change by={mine.coins - withheld} />
            </dd>
          </div>
          {rating && (
            <div>
              <dt>{common.rating()}</dt>
              <dd>
                {whole(rating.after)}
                <Change by={rating.after - rating.before} />
              </dd>
            </div>
          )}
        </dl>
      )}
      {withheld > 0 && <p class="warning centred">{results.withheld({ n: withheld })}</p>}
      {rated && mine && !rating && <p class="muted centred">{results.ratingLate()}</p>}
      <div class="panel">
        {finished ? (
          <Scores
            company={company}
            stages={result.stages}
            staked={result.stake > 0}
            standings={standings}
            ratings={ratings}
          />
        ) : (
          <p class="centred">{whyUnfinished(result)}</p>
        )}
      </div>
      <div class="stack closing">
        <Stoppages />
        {tournamentId ? (
          <WithTournaments>
            {({ AfterMatch }) => <AfterMatch tournamentId={tournamentId} roomId={roomId} />}
          </WithTournaments>
        ) : (
          company.me !== undefined && <Again result={result} />
        )}
        <div class="buttons">
          {finished && (
            <a class="button" href={`/replay/${roomId}`}>
              <Film />
              {results.replay()}
            </a>
          )}
          <a class="button" href="/">
            {common.home()}
          </a>
          <SafetyButton compact subjects={people} />
        </div>
      </div>
      {company.me !== undefined && people.length > 0 && (
        <WithFriends>{({ AddTablemates }) => <AddTablemates people={people} />}</WithFriends>
      )}
    </main>
  );
}
