// The player's friends and requests. A screen that shows them reads them, and again whenever they change.

import { computed } from "@preact/signals";
import { type Loading, useLoad, useReloadOn } from "../api/hooks";
import { friendships } from "../api/services";
import type { Player } from "../gen/taheet/accounts/v1/accounts_pb";
import { Activity, type Friend, type ListFriendsResponse, Relation } from "../gen/taheet/social/v1/friends_pb";
import { locale } from "../language/language";
import { friends, presence, refreshLatest, social } from "../player/store";

export const refreshFriends = () => refreshLatest(friends, () => friendships.listFriends({}));

export function useFriends(): Loading<ListFriendsResponse> {
  const loading = useLoad(refreshFriends);
  useReloadOn(social.value?.friendsVersion, loading);
  return { ...loading, data: friends.value };
}

export const playersIn = (list: Friend[] = []): Player[] => list.flatMap(({ player }) => player ?? []);

export function relationTo(playerId: string): Relation {
  const has = (list?: Friend[]) => list?.some(({ player }) => player?.playerId === playerId);
  if (has(friends.value?.friends)) return Relation.FRIENDS;
  if (has(friends.value?.received)) return Relation.REQUEST_RECEIVED;
  return has(friends.value?.sent) ? Relation.REQUEST_SENT : Relation.UNSPECIFIED;
}

export const activityOf = (playerId: string) => presence.value?.get(playerId)?.activity ?? Activity.UNSPECIFIED;

/** Those who are there come first. What they are doing does not move them, so that a row stays under the finger. */
export const friendsInOrder = computed(() => {
  const { compare } = new Intl.Collator(locale.value);
  const away = ({ playerId }: Player) => Number(!activityOf(playerId));
  return playersIn(friends.value?.friends).sort((a, b) => away(a) - away(b) || compare(a.displayName, b.displayName));
});

export const friendPath = (playerCode: string) => `/friend/${playerCode.replace(/[^0-9A-Za-z]/g, "")}`;
