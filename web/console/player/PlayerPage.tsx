import { Copy, Gavel } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { SanctionKind } from "../../src/gen/taheet/accounts/v1/accounts_pb";
import type { GetPlayerRecordResponse, PlayerSummary } from "../../src/gen/taheet/accounts/v1/moderation_pb";
import { BotLevel } from "../../src/gen/taheet/game/v1/game_pb";
import { day, whole } from "../../src/language/format";
import { Loaded } from "../../src/parts/Loaded";
import { copyText } from "../../src/parts/notices";
import { Avatar } from "../../src/parts/Player";
import { rewrite } from "../../src/router";
import { account as accountWords, recover } from "../../src/words/account";
import { common } from "../../src/words/common";
import { endText, sanctionKinds } from "../../src/words/conduct";
import { board, profile, purse, statistics } from "../../src/words/records";
import { useFresh } from "../api/refresh";
import {
  accounts,
  type Call,
  economy,
  fairPlay,
  may,
  moderation,
  operators,
  ranking,
  social,
  support,
  tables,
} from "../api/services";
import { Act } from "../parts/Act";
import { nameIn, standing } from "../parts/columns";
import { Facts, Panel, Tag } from "../parts/Panel";
import { Shown } from "../parts/Table";
import { Flags } from "../screens/Flags";
import { Actions } from "../screens/Log";
import { ReportList } from "../screens/Reports";
import { Rooms } from "../screens/Rooms";
import { Lift, lasts, Sanctions } from "../screens/Sanctions";
import { lists } from "../words/frame";
import { flags, penalties, reports } from "../words/moderation";
import { players } from "../words/players";
import { rooms } from "../words/service";
import { log } from "../words/staff";
import { BoardAct, CoinActs, DataActs, SanctionActs, type Target } from "./acts";
import { Devices, Ledger, Matches, Ratings } from "./records";
import { Social } from "./Social";

// A UTC day keeps its date at noon in nearly every time zone, which it does not at midnight.
const NOON_MS = 43_200_000n;

const TABS: [id: string, title: () => string, needs: Call, List: (props: { playerId: string }) => VNode][] = [
  ["matches", statistics.matches, tables.listPlayerMatches, Matches],
  ["rooms", rooms.title, tables.listLiveRooms, Rooms],
  ["ledger", players.ledger, economy.getPlayerLedger, Ledger],
  ["ratings", players.ratings, ranking.getPlayerRatings, Ratings],
  ["devices", players.devices, support.getPlayerRecord, Devices],
  ["friends", common.friends, social.getPlayerSocial, Social],
  ["reports", reports.title, moderation.listReports, ReportList],
  ["sanctions", penalties.title, moderation.listSanctions, Sanctions],
  ["flags", flags.title, fairPlay.listFlags, Flags],
  ["log", log.title, operators.listActions, Actions],
];

function Restrictions({
  record: { sanctions, player },
  playerId,
}: {
  record: GetPlayerRecordResponse;
  playerId: string;
}) {
  const inForce = sanctions.filter((each) => each.inForce && lasts(each.sanction?.kind));
  // Release 0.1.0's bans are no sanctions, and have a call of their own.
  const olderBan = player?.banned && !inForce.some(({ sanction }) => sanction?.kind === SanctionKind.BAN);
  return (
    <>
      {inForce.map((record) => (
        <div class="banner red">
          <Gavel />
          <span class="lines">
            <b>
              {sanctionKinds[record.sanction?.kind ?? 0]()} · {endText(record.sanction?.untilMs ?? 0)}
            </b>
            <Shown value={record.sanction?.reason} />
          </span>
          <Lift record={record} />
        </div>
      ))}
      {olderBan && (
        <div class="banner red">
          <b class="lines">{players.banned()}</b>
          <Act call={accounts.unbanPlayer} send={({ reason }) => accounts.unbanPlayer({ playerId, reason })} />
        </div>
      )}
    </>
  );
}

function Copyable({ text, label }: { text: string; label: string }) {
  return (
    <button
      type="button"
      class="copyable"
      aria-label={`${lists.copy()}: ${label} ${text}`}
      onClick={() => copyText(text, lists.copied())}
    >
      <code>{text}</code>
      <Copy />
    </button>
  );
}

function Identity({
  record,
  player,
  target,
}: {
  record: GetPlayerRecordResponse;
  player: PlayerSummary;
  target: Target;
}) {
  const { playerId } = target;
  const { account, deleted } = player;
  const [state, tone] = standing(player);
  const displayName = nameIn(player) ?? "";
  return (
    <>
      <div class="portrait">
        <Avatar sitter={{ playerId, displayName, bot: BotLevel.UNSPECIFIED }} />
        <div class="lines">
          <bdi class="name">{displayName}</bdi>
          <div class="company">
            {target.code && <Copyable label={players.code()} text={target.code} />}
            <Tag tone={tone}>{state}</Tag>
            {record.openReports > 0 && <Tag tone="gold">{reports.open({ n: record.openReports })}</Tag>}
          </div>
        </div>
      </div>
      <Restrictions record={record} playerId={playerId} />
      <Facts
        of={[
          [players.id(), <Copyable label={players.id()} text={playerId} />],
          !deleted && [accountWords.username(), <Shown value={account?.username} />],
          !deleted && [recover.email(), <Shown value={player.email} />],
          record.identities.length > 0 && [
            players.providers(),
            record.identities.map(({ providerId, label }) => (
              <p>
                <Shown value={`${providerId} ${label}`} />
              </p>
            )),
          ],
          [players.joined(), day(account?.createdAtMs ?? 0)],
          record.lastActiveDayMs > 0 && [players.lastActive(), day(record.lastActiveDayMs + NOON_MS)],
          record.formerNames.length > 0 && [
            players.formerNames(),
            <div class="company">
              {record.formerNames.map(({ displayName }) => (
                <bdi class="quoted">{displayName}</bdi>
              ))}
            </div>,
          ],
        ]}
      />
      {!deleted && (
        <div class="acts">
          <SanctionActs target={target} />
        </div>
      )}
    </>
  );
}

function Wallet({ target }: { target: Target }) {
  const ledger = useFresh(() => economy.getPlayerLedger({ playerId: target.playerId, pageSize: 1 }));
  return (
    <Panel title={purse.title()} acts={<CoinActs target={target} />}>
      <Loaded from={ledger}>
        {({ wallet }) => (
          <Facts
            large
            of={[
              [purse.available(), whole(wallet?.wallet?.available ?? 0)],
              [players.atStake(), whole(wallet?.wallet?.held ?? 0)],
              [players.wonToday(), whole(wallet?.dailyWinnings?.coins ?? 0)],
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
}

function Standing({ target }: { target: Target }) {
  const ratings = useFresh(() => ranking.getPlayerRatings({ playerId: target.playerId, pageSize: 1 }));
  const known = ratings.data?.profile;
  return (
    <Panel title={board.title()} acts={known && <BoardAct target={target} off={known.takenOffBoard} />}>
      <Loaded from={ratings}>
        {() => (
          <Facts
            large
            of={[
              [
                known?.rating?.provisional ? `${common.rating()} (${profile.provisional()})` : common.rating(),
                whole(known?.rating?.value ?? 0),
              ],
              [
                common.place(),
                known?.takenOffBoard ? (
                  <Tag tone="red">{players.offBoard()}</Tag>
                ) : known?.rank ? (
                  whole(known.rank)
                ) : (
                  "–"
                ),
              ],
              [statistics.matches(), whole(known?.statistics?.matches ?? 0)],
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
}

export function PlayerPage({ playerId }: { playerId: string }) {
  const loading = useFresh(() => support.getPlayerRecord({ playerId }));
  const [tab, setTab] = useState(new URLSearchParams(location.search).get("tab"));
  const player = loading.data?.player;
  const target = { playerId, name: nameIn(player) ?? playerId, code: player?.account?.playerCode ?? "" };
  const tabs = TABS.filter(([, , needs]) => may(needs));
  const [current, , , List = Matches] = tabs.find(([id]) => id === tab) ?? tabs[0] ?? [];
  const open = (id: string) => {
    setTab(id);
    rewrite(`/players/${playerId}?tab=${id}`);
  };
  const live = player?.deleted === false;
  return (
    <>
      <div class={live ? "columns" : ""}>
        <Panel title={players.account()} acts={live && <DataActs target={target} />}>
          <Loaded from={loading}>
            {(record) => player && <Identity record={record} player={player} target={target} />}
          </Loaded>
        </Panel>
        {live && (
          <div class="stack">
            <Wallet target={target} />
            <Standing target={target} />
          </div>
        )}
      </div>
      {player && (
        <>
          <nav class="tabs" aria-label={players.records()}>
            {tabs.map(([id, title]) => (
              <button type="button" key={id} aria-current={id === current} onClick={() => open(id)}>
                {title()}
              </button>
            ))}
          </nav>
          <List playerId={playerId} />
        </>
      )}
    </>
  );
}
