import { useLayoutEffect } from "preact/hooks";
import { usePages } from "../api/hooks";
import { ranking } from "../api/services";
import { playerId } from "../api/session";
import { BotLevel } from "../gen/taheet/game/v1/game_pb";
import type { GetProfileResponse, Season } from "../gen/taheet/ranking/v1/ranking_pb";
import { day, playerTag, whole } from "../language/format";
import { Choice } from "../parts/fields";
import { Medal } from "../parts/figures";
import { PagedList } from "../parts/Loaded";
import { Page } from "../parts/Page";
import { Player } from "../parts/Player";
import { useKept } from "../router";
import { common } from "../words/common";
import { waysOn } from "../words/lobby";
import { board, opponentsNeeded, profile } from "../words/records";

/** Why the player has no place on the board, if something stands in the way. */
export function WhyNoPlace({ own }: { own: GetProfileResponse | undefined }) {
  if (own?.takenOffBoard) return <p class="caution">{board.takenOff()}</p>;
  if (!own?.opponentsNeeded) return null;
  return (
    <p class="caution">
      {opponentsNeeded(own.opponentsNeeded)}
      <small>{board.established()}</small>
    </p>
  );
}

export function Leaderboard() {
  const [own, keepOwn] = useKept<GetProfileResponse | undefined>("own", undefined);
  const [view, setView] = useKept<"top" | "me">("view", "top");
  const [season, setSeason] = useKept("season", 0);
  const [seasons, setSeasons] = useKept<Season[]>("seasons", []);
  const shown = seasons.find(({ number }) => number === season) ?? seasons[0];
  const rows = usePages(async (pageToken) => {
    if (!seasons.length) setSeasons((await ranking.listSeasons({ pageSize: 100 })).seasons);
    if (!own) keepOwn(await ranking.getProfile({}));
    const around = view === "me" && !pageToken;
    const page = await (around
      ? ranking.getLeaderboardAroundMe({ season })
      : ranking.getLeaderboard({ season, pageToken }));
    return [page.rows, page.nextPageToken];
  }, `${view} ${season}`);
  // Once for each list, so that more rows, or coming back, leave the page where the player has put it.
  const [centred, setCentred] = useKept("centred", "");
  const listed = rows.data ? `${view} ${season}` : centred;
  useLayoutEffect(() => {
    if (listed !== centred && view === "me") document.querySelector(".row.mine")?.scrollIntoView({ block: "center" });
    setCentred(listed);
  }, [listed]);
  const namesakes = (name: string) => rows.data?.filter(({ displayName }) => displayName === name).length ?? 0;
  return (
    <Page title={board.title()}>
      {shown && (
        <div class="heading">
          <select
            aria-label={board.seasons()}
            value={shown.number}
            onChange={(event) => setSeason(Number(event.currentTarget.value))}
          >
            {seasons.map(({ number }) => (
              <option key={number} value={number}>
                {board.season({ n: number })}
              </option>
            ))}
          </select>
          <small>{board.until({ date: day(shown.endsAtMs) })}</small>
        </div>
      )}
      <Choice<"top" | "me">
        bare
        label={board.show()}
        value={view}
        onChange={setView}
        options={[
          ["top", board.top()],
          ["me", board.aroundMe()],
        ]}
      />
      <a class="button slim" href="/friends/board">
        {board.amongFriends()}
      </a>
      <WhyNoPlace own={own} />
      <PagedList
        from={rows}
        empty={view === "me" ? board.notOnIt() : board.empty()}
        onward={["/ranked", waysOn.ranked()]}
      >
        {(row) => {
          const mine = row.playerId === playerId.value;
          const sitter = { ...row, displayName: row.displayName || common.player(), bot: BotLevel.UNSPECIFIED };
          return (
            <a class={mine ? "row mine" : "row"} href={`/profile/${row.playerId}`}>
              <Medal place={row.rank} />
              <span class="lines">
                <Player company={{ seats: [sitter], me: mine ? 0 : undefined }} seat={0} />
                {namesakes(row.displayName) > 1 && <small>{playerTag(row.playerId)}</small>}
              </span>
              <span class="lines end">
                <b>{whole(row.rating?.value ?? 0)}</b>
                {row.rating?.provisional && <small>{profile.provisional()}</small>}
              </span>
            </a>
          );
        }}
      </PagedList>
    </Page>
  );
}
