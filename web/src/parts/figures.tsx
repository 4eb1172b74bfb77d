import { Gauge, Layers, Users } from "lucide-preact";
import type { Speed } from "../gen/taheet/game/v1/game_pb";
import { signed } from "../language/format";
import { common, speeds, stageCount } from "../words/common";

export const Coin = () => <span class="coin" aria-hidden="true" />;

export function Change({ by }: { by: number | bigint }) {
  return <span class={`change ${by > 0 ? "up" : by < 0 ? "down" : ""}`}>{signed(by)}</span>;
}

/** 0 is no place. */
export function Medal({ place }: { place: number }) {
  return <span class={`medal place-${place}`}>{place || "–"}</span>;
}

/** A number on the corner of a `.counted` control, whose label must say it too. */
export function Count({ of }: { of: number }) {
  if (!of) return null;
  return (
    <span class="tally" aria-hidden="true">
      {of > 99 ? "99+" : of}
    </span>
  );
}

/** What a table is like, for choosing one. */
export function Terms({ seats, of }: { seats: string; of: { stages: number; speed: Speed; stake?: bigint } }) {
  return (
    <span class="terms">
      <span>
        <Users />
        {seats}
      </span>
      <span>
        <Layers />
        {stageCount(of.stages)}
      </span>
      <span>
        <Gauge />
        {speeds[of.speed]?.()}
      </span>
      {of.stake !== undefined && (
        <span>
          <Coin />
          {of.stake ? common.stakeEach({ n: of.stake }) : common.noStake()}
        </span>
      )}
    </span>
  );
}
