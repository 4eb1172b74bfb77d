// The cells that several lists share.

import { Play } from "lucide-preact";
import { useEffect } from "preact/hooks";
import type { PlayerSummary } from "../../src/gen/taheet/accounts/v1/moderation_pb";
import { BotLevel, type Seat } from "../../src/gen/taheet/game/v1/game_pb";
import { playerTag } from "../../src/language/format";
import { Avatar } from "../../src/parts/Player";
import { common } from "../../src/words/common";
import { replay } from "../../src/words/replay";
import { summaries, wantName } from "../api/names";
import { refreshes } from "../api/refresh";
import { lists } from "../words/frame";
import { players } from "../words/players";
import { Tag, type Tone } from "./Panel";
import { type Column, dateOf } from "./Table";

export const nameIn = (summary?: PlayerSummary) =>
  summary?.deleted ? common.formerPlayer() : summary?.account?.displayName;
export const knownName = (playerId: string) => nameIn(summaries.value.get(playerId));

/** A link to a player's page. Without a `name` it looks one up. */
export function PlayerLink({ playerId, name, tab }: { playerId: string; name?: string; tab?: string }) {
  useEffect(() => {
    if (!name) wantName(playerId);
  }, [playerId, name, refreshes.value]);
  const displayName = name || knownName(playerId) || "";
  return (
    <a class="player" href={`/players/${playerId}${tab ? `?tab=${tab}` : ""}`}>
      <Avatar sitter={{ playerId, displayName, bot: BotLevel.UNSPECIFIED }} />
      <bdi class="name">{displayName || playerTag(playerId)}</bdi>
    </a>
  );
}

export function standing({ banned, deleted, loadTest, account }: PlayerSummary): [string, Tone] {
  if (deleted) return [players.erased(), ""];
  if (banned) return [players.banned(), "red"];
  if (loadTest) return [players.loadTest(), ""];
  return account?.registered ? [players.registered(), "green"] : [players.guest(), ""];
}

export const timeColumn = <Row,>(title: () => string, atMs: (row: Row) => bigint): Column<Row> => ({
  title,
  value: (row) => dateOf(atMs(row)),
});

export const tagColumn = <Row,>(title: () => string, tag: (row: Row) => [string, Tone]): Column<Row> => ({
  title,
  value: (row) => tag(row)[0],
  cell: (row) => tag(row)[0] && <Tag tone={tag(row)[1]}>{tag(row)[0]}</Tag>,
});

/** On the page a link, and in the CSV a name and an id. */
export const playerColumns = <Row,>(title: () => string, playerId: (row: Row) => string): Column<Row>[] => [
  {
    title,
    playerId,
    value: (row) => knownName(playerId(row)),
    cell: (row) => playerId(row) && <PlayerLink playerId={playerId(row)} />,
  },
  { title: () => lists.idOf({ what: title() }), value: playerId, cell: null },
];

export const summaryColumns = <Row,>(summary: (row: Row) => PlayerSummary | undefined, tab?: string): Column<Row>[] => [
  {
    title: common.player,
    value: (row) => nameIn(summary(row)),
    cell: (row) => (
      <PlayerLink playerId={summary(row)?.account?.playerId ?? ""} name={nameIn(summary(row))} tab={tab} />
    ),
  },
  { title: players.id, value: (row) => summary(row)?.account?.playerId, cell: null },
];

export function ReplayLink({ roomId }: { roomId: string }) {
  return (
    <a class="button small quiet" href={`/replay/${roomId}`}>
      <Play />
      {lists.replay()}
    </a>
  );
}

export const replayColumns = <Row,>(roomId: (row: Row) => string, playable = (_: Row) => true): Column<Row>[] => [
  { title: lists.room, value: roomId, cell: null },
  { title: replay.title, cell: (row) => roomId(row) && playable(row) && <ReplayLink roomId={roomId(row)} /> },
];

/** A viewer is told neither ids nor names, and so gets only counts. */
export function seatsColumn<Row>(seats: (row: Row) => readonly Seat[]): Column<Row> {
  const named = (row: Row) => seats(row).filter(({ playerId }) => playerId);
  const others = (row: Row) => {
    const bots = seats(row).filter(({ bot }) => bot).length;
    const unnamed = seats(row).length - bots - named(row).length;
    return [unnamed > 0 && lists.people({ n: unnamed }), bots > 0 && lists.bots({ n: bots })].filter(Boolean);
  };
  return {
    title: players.title,
    value: (row) =>
      [...named(row).map(({ displayName, playerId }) => displayName || playerId), ...others(row)].join(" | "),
    cell: (row) => (
      <div class="company">
        {named(row).map(({ playerId, displayName }) => (
          <PlayerLink key={playerId} playerId={playerId} name={displayName} />
        ))}
        {others(row).map((text) => (
          <Tag>{text}</Tag>
        ))}
      </div>
    ),
  };
}
