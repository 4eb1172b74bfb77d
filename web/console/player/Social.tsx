import type { Friend } from "../../src/gen/taheet/social/v1/friends_pb";
import type { Notification } from "../../src/gen/taheet/social/v1/inbox_pb";
import type { PushDevice } from "../../src/gen/taheet/social/v1/push_pb";
import { contentOf } from "../../src/inbox/content";
import { Empty, Loaded } from "../../src/parts/Loaded";
import { account } from "../../src/words/account";
import { common } from "../../src/words/common";
import { inbox } from "../../src/words/inbox";
import { pushKinds } from "../../src/words/push";
import { useFresh } from "../api/refresh";
import { social } from "../api/services";
import { PlayerLink, tagColumn, timeColumn } from "../parts/columns";
import { Panel } from "../parts/Panel";
import { type Column, CsvButton, Table } from "../parts/Table";
import { lists } from "../words/frame";
import { players } from "../words/players";
import { social as words } from "../words/social";

type Tie = Friend & { relation(): string };

const TIE_COLUMNS: Column<Tie>[] = [
  {
    title: common.player,
    value: ({ player }) => player?.displayName,
    cell: ({ player }) => player && <PlayerLink playerId={player.playerId} name={player.displayName} />,
  },
  { title: players.id, value: ({ player }) => player?.playerId, cell: null },
  tagColumn(words.relation, ({ relation }) => [relation(), relation === words.friend ? "green" : ""]),
  timeColumn(words.since, ({ sinceMs }) => sinceMs),
];

const INBOX_COLUMNS: Column<Notification>[] = [
  timeColumn(lists.when, ({ createdAtMs }) => createdAtMs),
  { title: words.says, value: (each) => [contentOf(each)?.text, contentOf(each)?.note].filter(Boolean).join(" · ") },
  { title: words.read, value: ({ read }) => (read ? lists.yes() : lists.no()) },
];

const PUSH_COLUMNS: Column<PushDevice>[] = [
  { title: words.service, value: ({ pushService }) => pushService },
  { title: account.language, value: ({ language }) => language },
  {
    title: lists.kind,
    value: ({ kinds }) => pushKinds.flatMap(([kind, name]) => (kinds.includes(kind) ? name() : [])).join(" · "),
  },
  timeColumn(lists.lastUsed, ({ updatedAtMs }) => updatedAtMs),
];

function Part<Row>(props: { name: string; title: string; columns: Column<Row>[]; rows: Row[]; empty: string }) {
  const { name, title, columns, rows, empty } = props;
  return (
    <Panel title={title} acts={rows.length > 0 && <CsvButton name={name} columns={columns} rows={async () => rows} />}>
      {rows.length ? <Table label={title} columns={columns} rows={rows} /> : <Empty text={empty} />}
    </Panel>
  );
}

/** Three lists from one read, because each read is logged. */
export function Social({ playerId }: { playerId: string }) {
  return (
    <Loaded from={useFresh(() => social.getPlayerSocial({ playerId }))}>
      {({ friends, notifications, pushDevices }) => {
        const ties = (list: Friend[] = [], relation: () => string) => list.map((each) => ({ ...each, relation }));
        const all = [
          ...ties(friends?.received, words.received),
          ...ties(friends?.sent, words.sent),
          ...ties(friends?.friends, words.friend),
        ];
        return (
          <>
            {friends?.presenceHidden && <p class="caution">{words.hidden()}</p>}
            <Part name="friends" title={common.friends()} columns={TIE_COLUMNS} rows={all} empty={words.noFriends()} />
            <Part
              name="inbox"
              title={inbox.title()}
              columns={INBOX_COLUMNS}
              rows={notifications}
              empty={words.noNotifications()}
            />
            <Part name="push" title={words.push()} columns={PUSH_COLUMNS} rows={pushDevices} empty={words.noPush()} />
          </>
        );
      }}
    </Loaded>
  );
}
