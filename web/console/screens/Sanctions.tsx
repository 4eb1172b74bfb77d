import { Undo2 } from "lucide-preact";
import { SanctionKind } from "../../src/gen/taheet/accounts/v1/accounts_pb";
import type { SanctionRecord } from "../../src/gen/taheet/accounts/v1/moderation_pb";
import { common } from "../../src/words/common";
import { grounds, sanctionKinds } from "../../src/words/conduct";
import { moderation } from "../api/services";
import { Act } from "../parts/Act";
import { playerColumns, tagColumn, timeColumn } from "../parts/columns";
import { type Column, dateOf, Listing, Shown } from "../parts/Table";
import { acting, lists, operatorText } from "../words/frame";
import { penalties } from "../words/moderation";

export const lasts = (kind?: SanctionKind) => kind === SanctionKind.MUTE || kind === SanctionKind.BAN;

export function Lift({ record: { sanction, playerId, inForce, liftedAtMs } }: { record: SanctionRecord }) {
  // A name that was taken away stays forbidden after the player has read of it.
  if (!sanction || !(inForce || (sanction.kind === SanctionKind.RENAME && !liftedAtMs))) return null;
  return (
    <Act
      call={moderation.liftSanction}
      icon={Undo2}
      label={penalties.lift()}
      subject={sanctionKinds[sanction.kind]?.()}
      send={({ reason }) => moderation.liftSanction({ sanctionId: sanction.sanctionId, playerId, reason })}
    />
  );
}

export function Sanctions({ playerId }: { playerId?: string }) {
  const columns: Column<SanctionRecord>[] = [
    timeColumn(lists.when, ({ sanction }) => sanction?.givenAtMs ?? 0n),
    ...(playerId ? [] : playerColumns(common.player, (record: SanctionRecord) => record.playerId)),
    tagColumn(lists.kind, ({ sanction }) => [
      sanctionKinds[sanction?.kind ?? 0]?.(),
      sanction?.kind === SanctionKind.BAN ? "red" : "gold",
    ]),
    { title: penalties.ground, value: ({ sanction }) => grounds[sanction?.ground ?? 0]?.(), cell: null },
    {
      title: acting.reason,
      value: ({ sanction }) => sanction?.reason,
      cell: ({ sanction, formerName }) => (
        <div class="lines">
          <Shown value={sanction?.reason} />
          <small>{grounds[sanction?.ground ?? 0]?.()}</small>
          {formerName && <bdi class="quoted">{formerName}</bdi>}
        </div>
      ),
    },
    {
      title: lists.until,
      value: ({ sanction }) => (lasts(sanction?.kind) ? (dateOf(sanction?.untilMs ?? 0n) ?? penalties.forGood()) : ""),
    },
    { title: lists.operator, value: ({ givenBy }) => operatorText(givenBy) },
    tagColumn(lists.state, ({ inForce, liftedAtMs, liftedBy }) =>
      inForce
        ? [penalties.inForce(), "green"]
        : [liftedAtMs ? penalties.liftedBy({ name: operatorText(liftedBy) }) : lists.over(), ""],
    ),
    { title: lists.actions, cell: (record) => <Lift record={record} /> },
  ];
  return (
    <Listing
      name="sanctions"
      title={penalties.given()}
      load={(page) => moderation.listSanctions({ playerId, ...page })}
      rows={({ records }) => records}
      columns={columns}
      empty={penalties.none()}
    />
  );
}
