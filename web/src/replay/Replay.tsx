import { Share2, ShieldAlert, ShieldCheck } from "lucide-preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { useLoad } from "../api/hooks";
import { history } from "../api/services";
import { playerId } from "../api/session";
import type { GetReplayResponse, Mistake } from "../gen/taheet/table/v1/history_pb";
import type { Room } from "../gen/taheet/table/v1/room_pb";
import { Empty, Loaded } from "../parts/Loaded";
import { shareLink } from "../parts/notices";
import { Page } from "../parts/Page";
import { HOLD_MS } from "../room/director";
import { Scores } from "../room/scores";
import { rewrite } from "../router";
import { type Company, nameOf, narrate } from "../table/narration";
import { replay } from "../words/replay";
import { table } from "../words/table";
import { countChoices } from "./choices";
import { dealsHold } from "./deal";
import { type Frame, frameBefore, framesOf } from "./frames";
import { hashesOf, hashesSeen } from "./promises";
import { Review, verdict } from "./Review";
import { StageTabs } from "./StageTabs";
import { Viewer } from "./Viewer";

const ADDRESS_MS = 400;
// Long enough to read how a trick ended.
const READING_MS = 2400;

function caption({ scene, event }: Frame, company: Company): string {
  if (event?.kind.case === "turnStarted") {
    const { seat } = event.kind.value;
    return seat === company.me ? table.yourTurn() : replay.leads({ name: nameOf(company, seat) });
  }
  return (event && narrate(event, company)) ?? table.dealt({ n: scene.stage });
}

/** A number from a shared link, kept within bounds. */
function fromLink(name: string, low: number, high: number): number {
  const value = Math.trunc(Number(new URLSearchParams(location.search).get(name))) || low;
  return Math.max(low, Math.min(high, value));
}

function Match({ room, match: { stages, result } }: { room: Room; match: GetReplayResponse }) {
  const films = useMemo(() => stages.map((stage, index) => framesOf(index + 1, stage)), [stages]);
  const [at, setAt] = useState<{ stage: number; step: number; mistake?: Mistake }>(() => {
    const stage = fromLink("stage", 1, films.length);
    return { stage, step: fromLink("step", 0, (films[stage - 1]?.length ?? 1) - 1) };
  });
  const seen = hashesSeen(room.roomId);
  const verified = useMemo(() => dealsHold(stages, seen ?? hashesOf(room)), [stages, seen, room]);
  const seat = room.seats.findIndex((sitter) => sitter.playerId === playerId.value);
  const company = { seats: room.seats, me: seat < 0 ? undefined : seat };
  const choices = useMemo(() => countChoices(films, seat), [films, seat]);
  const several = films.length > 1;
  const address = `/replay/${room.roomId}?stage=${at.stage}&step=${at.step}`;
  useEffect(() => {
    // So that Back and a reload return to this position. Browsers limit how often the address may change.
    const timer = setTimeout(() => rewrite(address), ADDRESS_MS);
    return () => clearTimeout(timer);
  }, [address]);
  const { mistake } = at;
  const study = (chosen: Mistake) => {
    setAt({ stage: chosen.stage, step: frameBefore(films[chosen.stage - 1] ?? [], chosen.turn), mistake: chosen });
    scrollTo(0, 0);
  };
  const badge = (
    <small class={verified ? "seal" : "seal broken"}>
      {verified ? <ShieldCheck /> : <ShieldAlert />}
      {verified ? replay.verified() : replay.notVerified()}
    </small>
  );
  return (
    <Viewer
      title={several ? `${replay.title()} · ${table.stageOf({ n: at.stage, total: films.length })}` : replay.title()}
      back="/matches"
      badge={badge}
      tabs={
        several && (
          <StageTabs
            losers={films.map((frames) => frames.at(-1)?.scene.loser)}
            company={company}
            stage={at.stage}
            onChoose={(stage) => setAt({ stage, step: 0 })}
          />
        )
      }
      company={company}
      frames={films[at.stage - 1] ?? []}
      index={at.step}
      onIndex={(step) => setAt({ stage: at.stage, step })}
      caption={mistake ? () => verdict(mistake) : caption}
      timeFor={({ scene }) => (scene.ending ? READING_MS : HOLD_MS.news)}
      marks={mistake && { [mistake.played]: "worse", [mistake.better?.card ?? ""]: "better" }}
    >
      {company.me !== undefined && (
        <Review roomId={room.roomId} company={company} choices={choices} shown={mistake} onShow={study} />
      )}
      {result?.standings.length ? (
        <div class="panel">
          <Scores company={company} stages={result.stages} staked={room.stake > 0} standings={result.standings} />
        </div>
      ) : null}
      <button type="button" class="button" onClick={() => shareLink(address)}>
        <Share2 />
        {replay.share()}
      </button>
      {verified && <small>{seen ? replay.verifiedSeen() : replay.verifiedRecorded()}</small>}
    </Viewer>
  );
}

export function Replay({ roomId }: { roomId: string }) {
  const match = useLoad((signal) => history.getReplay({ roomId }, { signal }), roomId);
  if (match.data?.room && match.data.stages.length) return <Match room={match.data.room} match={match.data} />;
  return (
    <Page title={replay.title()} back="/matches">
      <Loaded from={match}>{() => <Empty text={replay.nothing()} />}</Loaded>
    </Page>
  );
}
