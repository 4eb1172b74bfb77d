import { RoomKind } from "../../src/gen/taheet/game/v1/game_pb";
import type { LiveRoom } from "../../src/gen/taheet/table/v1/operator_pb";
import { useKept } from "../../src/router";
import { kinds } from "../../src/words/common";
import { tables } from "../api/services";
import { Act } from "../parts/Act";
import { seatsColumn, tagColumn, timeColumn } from "../parts/columns";
import { KindChoice } from "../parts/KindChoice";
import { Tag } from "../parts/Panel";
import { type Column, Listing } from "../parts/Table";
import { lists } from "../words/frame";
import { rooms } from "../words/service";

function Void({ room: { roomId, name, seats, voiding } }: { room: LiveRoom }) {
  if (voiding) return <Tag tone="gold">{rooms.voiding()}</Tag>;
  return (
    <Act
      danger
      call={tables.voidRoom}
      subject={[name, ...seats.map(({ displayName }) => displayName)].filter(Boolean).join(" · ") || roomId}
      means={rooms.voidMeans()}
      send={async ({ reason }) =>
        (await tables.voidRoom({ roomId, reason })).pending ? rooms.voidPending() : rooms.voidDone()
      }
    />
  );
}

const COLUMNS: Column<LiveRoom>[] = [
  { title: lists.room, value: ({ roomId }) => roomId, cell: null },
  tagColumn(lists.kind, ({ kind }) => [kinds[kind]?.(), kind === RoomKind.RANKED ? "gold" : ""]),
  { title: rooms.name, value: ({ name }) => name },
  seatsColumn(({ seats }) => seats),
  { title: lists.stake, value: ({ stake }) => stake },
  {
    title: rooms.stage,
    value: ({ stage, stages }) => (stage ? lists.outOf({ n: stage, total: stages }) : rooms.notDealt()),
  },
  timeColumn(rooms.opened, ({ openedAtMs }) => openedAtMs),
  timeColumn(rooms.lastMove, ({ changedAtMs }) => changedAtMs),
  { title: lists.actions, cell: (room) => <Void room={room} /> },
];

export function Rooms({ playerId }: { playerId?: string }) {
  const [kind, setKind] = useKept("room-kind", RoomKind.UNSPECIFIED);
  return (
    <Listing
      name="rooms"
      title={rooms.running()}
      filter={[kind]}
      load={(page) => tables.listLiveRooms({ kind, playerId, ...page })}
      rows={({ rooms }) => rooms}
      columns={COLUMNS}
      empty={rooms.none()}
    >
      <div class="filters">
        <KindChoice value={kind} onChange={setKind} />
        <small>{rooms.noCards()}</small>
      </div>
    </Listing>
  );
}
