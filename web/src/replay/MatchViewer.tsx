import { Share2, ShieldAlert, ShieldCheck } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { GetReplayResponse, Mistake } from "../gen/taheet/table/v1/history_pb";
import type { Room } from "../gen/taheet/table/v1/room_pb";
import { shareLink } from "../parts/notices";
import { HOLD_MS } from "../room/director";
import { Scores } from "../room/scores";
import { rewrite } from "../router";
import { type Company, nameOf, narrate } from "../table/narration";
import { replay } from "../words/replay";
import { table } from "../words/table";
import { dealsHold } from "./deal";
import { type Frame, frameBefore, framesOf } from "./frames";
import { hashesOf, hashesSeen } from "./promises";
import { StageTabs } from "./StageTabs";
import { Viewer } from "./Viewer";
import { verdict } from "./verdict";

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

export interface Viewing {
  company: Company;
  /** Each stage's positions. */
  films: Frame[][];
  /** The one being studied. */
  mistake?: Mistake;
  study(mistake: Mistake): void;
}

interface Props {
  room: Room;
  match: Pick<GetReplayResponse, "stages" | "result">;
  back: string;
  /** The player who is looking. */
  viewerId?: string;
  children?(viewing: Viewing): ComponentChildren;
}

/** A whole match, opened at the address's `stage` and its `step` or `turn`. It makes no call of its own. */
export function MatchViewer({ room, match: { stages, result }, back, viewerId, children }: Props) {
  const films = useMemo(() => stages.map((stage, index) => framesOf(index + 1, stage)), [stages]);
  const [at, setAt] = useState<{ stage: number; step: number; mistake?: Mistake }>(() => {
    const stage = fromLink("stage", 1, films.length);
    const frames = films[stage - 1] ?? [];
    const turn = fromLink("turn", 0, Number.MAX_SAFE_INTEGER);
    return { stage, step: turn ? frameBefore(frames, turn) : fromLink("step", 0, frames.length - 1) };
  });
  const seen = hashesSeen(room.roomId);
  const verified = useMemo(() => dealsHold(stages, seen ?? hashesOf(room)), [stages, seen, room]);
  const seat = room.seats.findIndex((sitter) => sitter.playerId === viewerId);
  const company = { seats: room.seats, me: seat < 0 ? undefined : seat };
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
      back={back}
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
      {children?.({ company, films, mistake, study })}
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
