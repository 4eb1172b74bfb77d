import { Film, RotateCcw, Trophy } from "lucide-preact";
import { useLoad } from "../api/hooks";
import { backoff, pause } from "../api/pause";
import { ranking } from "../api/services";
import { Emblem } from "../cards/CardFace";
import { CloseReason, type MatchResult, Outcome, RoomKind } from "../gen/taheet/game/v1/game_pb";
import { whole } from "../language/format";
import { Rematch } from "../lounge/Rematch";
import { Change, Coin } from "../parts/figures";
import { Title } from "../parts/heading";
import { useAction } from "../parts/notices";
import { go } from "../router";
import { startPractice } from "../screens/Practice";
import type { Company } from "../table/narration";
import { common, kinds } from "../words/common";
import { results, table } from "../words/table";
import { headline } from "./headline";
import { Scores } from "./scores";

const ASKINGS = 20;

/** Ratings follow the end of a match by a moment. */
async function awaitRatings(roomId: string, signal: AbortSignal) {
  for (let asked = 0; asked < ASKINGS && !signal.aborted; asked++) {
    const { applied, changes } = await ranking.getRatingChanges({ roomId }, { signal });
    if (applied) return changes;
    await pause(backoff(asked + 1), signal);
  }
  return undefined;
}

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

function whyUnfinished({ outcome, closeReason }: MatchResult): string {
  if (outcome === Outcome.VOIDED) return results.voided();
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
  const { text, won } = headline(standings, company.me);
  return (
    <main class={standings.length > 6 ? "match-over stack crowded" : "match-over stack"}>
      <div class={won ? "laurel won" : "laurel"}>{won ? <Trophy /> : <Emblem />}</div>
      <Title text={text} />
      <p class="muted centred">
        <bdi>{kinds[kind]?.()}</bdi>
        {kind === RoomKind.PRACTICE && ` · ${table.doesNotCount()}`}
      </p>
      {mine && result.stake > 0 && (
        <dl class="tiles gains">
          <div>
            <dt>{common.coins()}</dt>
            <dd>
              <Coin />
              <Change by={mine.coins} />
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
        {company.me !== undefined && <Again result={result} />}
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
        </div>
      </div>
    </main>
  );
}
