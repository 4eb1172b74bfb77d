import { signal } from "@preact/signals";
import type { PlayerSummary } from "../../src/gen/taheet/accounts/v1/moderation_pb";
import { Empty } from "../../src/parts/Loaded";
import { account, recover } from "../../src/words/account";
import { credential } from "../api/credential";
import { support } from "../api/services";
import { standing, summaryColumns, tagColumn, timeColumn } from "../parts/columns";
import { type Column, Listing } from "../parts/Table";
import { lists } from "../words/frame";
import { players } from "../words/players";

/** Not in the address, where an e-mail address would stay in the browser's history. */
export const sought = signal("");
credential.subscribe(() => {
  sought.value = "";
});

const COLUMNS: Column<PlayerSummary>[] = [
  ...summaryColumns((player: PlayerSummary) => player),
  { title: players.code, value: ({ account }) => account?.playerCode },
  { title: account.username, value: ({ account }) => account?.username },
  { title: recover.email, value: ({ email }) => email },
  tagColumn(lists.state, standing),
  timeColumn(players.joined, ({ account }) => account?.createdAtMs ?? 0n),
];

export function Search() {
  const query = sought.value;
  if (!query) return <Empty text={players.howToSearch()} />;
  return (
    <Listing
      name="players"
      title={players.results({ query })}
      filter={[query]}
      load={(page) => support.searchPlayers({ query, ...page })}
      rows={({ players }) => players}
      columns={COLUMNS}
      empty={players.nobody()}
    />
  );
}
