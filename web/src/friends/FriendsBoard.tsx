import { useLoad, useReloadOn } from "../api/hooks";
import { friendships } from "../api/services";
import { playerId } from "../api/session";
import type { Record } from "../gen/taheet/social/v1/friends_pb";
import { whole } from "../language/format";
import { Medal } from "../parts/figures";
import { PagedList } from "../parts/Loaded";
import { social } from "../player/store";
import { common } from "../words/common";
import { friends as words } from "../words/friends";
import { Person } from "./Person";

export function useFriendsBoard() {
  const loading = useLoad(async (signal) => (await friendships.getFriendsLeaderboard({}, { signal })).rows);
  useReloadOn(social.value?.friendsVersion, loading);
  return loading;
}

export function recordText(record: Record | undefined): string {
  const { ahead = 0, behind = 0, level = 0 } = record ?? {};
  if (!(ahead + behind + level)) return words.noRecord();
  return words.record({ ahead, behind }) + (level ? ` · ${words.level({ n: level })}` : "");
}

export function FriendsBoard() {
  return (
    <>
      <PagedList from={useFriendsBoard()} empty={words.none()}>
        {({ player, rank, rating, record }) => {
          const mine = player?.playerId === playerId.value;
          return (
            player && (
              <a class={mine ? "row mine" : "row"} href={`/profile/${player.playerId}`}>
                <Medal place={rank} />
                <Person who={player}>{mine ? common.you() : recordText(record)}</Person>
                {rank ? <b>{whole(rating?.value ?? 0)}</b> : <span class="spoken">{words.unranked()}</span>}
              </a>
            )
          );
        }}
      </PagedList>
      <small>{words.boardMeans()}</small>
    </>
  );
}
