import type { ComponentChildren } from "preact";
import { BotLevel } from "../gen/taheet/game/v1/game_pb";
import { Activity } from "../gen/taheet/social/v1/friends_pb";
import { Avatar } from "../parts/Player";
import { Name } from "../table/Name";
import { common } from "../words/common";
import { activities } from "../words/friends";
import { activityOf } from "./lists";

export interface Named {
  playerId: string;
  displayName: string;
}

/** A face, a name and a line under it. */
export function Person({ who, children }: { who: Named; children?: ComponentChildren }) {
  const displayName = who.displayName || common.formerPlayer();
  return (
    <>
      <Avatar sitter={{ playerId: who.playerId, displayName, bot: BotLevel.UNSPECIFIED }} />
      <span class="lines">
        <Name text={displayName} />
        {children && <small>{children}</small>}
      </span>
    </>
  );
}

export function PersonLink({ who, children }: { who: Named; children?: ComponentChildren }) {
  return (
    <a class="person" href={`/profile/${who.playerId}`}>
      <Person who={who}>{children}</Person>
    </a>
  );
}

export function Whereabouts({ playerId }: { playerId: string }) {
  const activity = activityOf(playerId);
  const tone = activity === Activity.ONLINE ? "free" : activity ? "busy" : "";
  return <span class={`whereabouts ${tone}`}>{(activities[activity] ?? activities[Activity.ONLINE])()}</span>;
}
