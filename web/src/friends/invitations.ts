import { computed, signal } from "@preact/signals";
import { newId } from "../api/id";
import { friendships, lounges } from "../api/services";
import { type LoungeSettings, LoungeState } from "../gen/taheet/matchmaking/v1/lounge_pb";
import { NotificationKind } from "../gen/taheet/social/v1/inbox_pb";
import { deliveryOf } from "../inbox/content";
import { draft } from "../lounge/draft";
import { enterLounge } from "../lounge/enter";
import { notify } from "../parts/notices";
import { inbox, lounge } from "../player/store";
import { go } from "../router";
import { friends as words } from "../words/friends";
import type { Named } from "./Person";

/** Whom this page has invited to what, with the refusals that the inbox already had. */
const sent = signal<ReadonlyMap<string, string[]>>(new Map());

export const openLounge = computed(() => (lounge.value?.state === LoungeState.OPEN ? lounge.value : undefined));

const refusalsBy = (playerId: string) =>
  (inbox.value ?? [])
    .filter(({ kind, sender }) => kind === NotificationKind.INVITATION_DECLINED && sender?.playerId === playerId)
    .map(deliveryOf);

/** `to` is a Lounge's or a tournament's id. */
export function noteInvited(to: string, playerId: string): void {
  sent.value = new Map(sent.peek()).set(`${to} ${playerId}`, refusalsBy(playerId));
}

export function isInvited(to: string | undefined, playerId: string): boolean {
  const before = sent.value.get(`${to} ${playerId}`);
  return before !== undefined && refusalsBy(playerId).every((refusal) => before.includes(refusal));
}

export const sitsWithMe = (playerId: string) => openLounge.value?.members.some(({ memberId }) => memberId === playerId);

/** A player who is in no Lounge gets one, so that inviting is always one tap. */
export async function inviteToLounge({ playerId, displayName: name }: Named): Promise<void> {
  if (!openLounge.peek()) {
    const settings = { ...draft.peek(), name: "", stake: 0n, listed: false };
    await enterLounge(await lounges.createLounge({ loungeId: newId(), settings }), { replace: false });
  }
  await friendships.inviteFriend({ playerId });
  noteInvited(lounge.peek()?.loungeId ?? "", playerId);
  notify(words.invitedName({ name }));
}

export async function challenge({ playerId, displayName: name }: Named, loungeId: string, settings: LoungeSettings) {
  const answer = await friendships.challengeFriend({ playerId, loungeId, settings });
  noteInvited(loungeId, playerId);
  await enterLounge(answer, { replace: false });
  notify(words.invitedName({ name }));
}

export async function watch({ playerId }: Named): Promise<void> {
  go(`/room/${(await friendships.watchFriend({ playerId })).roomId}`);
}
