// Keeps the inbox current while anything in it is unread, and tells the player of what is new.

import { computed, effect, untracked } from "@preact/signals";
import { inboxes } from "../api/services";
import { announcements } from "../bulletin/current";
import { NotificationKind as Kind, type Notification } from "../gen/taheet/social/v1/inbox_pb";
import { callOut } from "../parts/heading";
import { notify } from "../parts/notices";
import { alertTo, atOwnMatch } from "../player/alerts";
import { inbox, lounge, refreshLatest, social, status } from "../player/store";
import { path } from "../router";
import { inSight } from "../sight";
import { playSound } from "../table/sound";
import { noteTournamentRoom } from "../tournament/address";
import { contentOf, deliveryOf, invitesToLounge, isUrgent } from "./content";

const RETRY_MS = 5000;

export const unread = computed(() => {
  if (!social.value) return 0;
  const { unread, readAnnouncementIds } = social.value;
  return unread + announcements.value.filter((each) => !readAnnouncementIds.includes(each.announcementId)).length;
});

const inboxVersion = computed(() => social.value?.inboxVersion);
const anyUnread = computed(() => Boolean(social.value?.unread));

/** Announcements have a notice of their own. */
export const waiting = computed(() =>
  anyUnread.value ? (inbox.value ?? []).filter(({ read, kind }) => !read && kind !== Kind.ANNOUNCEMENT) : [],
);

async function readInbox(): Promise<Notification[]> {
  const { notifications } = await inboxes.listNotifications({});
  // The match may be over, and then nothing else says whose it was.
  for (const { tournament } of notifications) {
    if (tournament?.roomId) noteTournamentRoom(tournament.roomId, tournament.tournamentId);
  }
  return notifications;
}

export const refreshInbox = () => refreshLatest(inbox, readInbox);

/** It shows here at once. If the server is not told, the next reading brings them back as unread. */
export function markRead(notifications: Notification[]): void {
  const notificationIds = notifications.filter(({ read }) => !read).map(({ notificationId }) => notificationId);
  if (!notificationIds.length) return;
  inbox.value = inbox
    .peek()
    ?.map((each) => (notificationIds.includes(each.notificationId) ? { ...each, read: true } : each));
  inboxes.markRead({ notificationIds }).catch(() => undefined);
}

/** The player is already where it would lead them. */
function isFollowed(notification: Notification): boolean {
  const { kind, tournament } = notification;
  if (contentOf(notification)?.to === path.value) return true;
  if (invitesToLounge(notification)) return notification.lounge?.loungeId === lounge.value?.loungeId;
  if (!tournament) return false;
  if (kind === Kind.TOURNAMENT_STARTING && tournament.tournamentId === status.value?.tournamentId) return true;
  return path.value === `/tournament/${tournament.tournamentId}`;
}

function announce(notification: Notification): void {
  const text = () => contentOf(notification)?.text ?? "";
  // The status tells of a match, and a player at their table is not disturbed.
  if (notification.kind === Kind.TOURNAMENT_MATCH || atOwnMatch.peek() || !text()) return;
  if (isUrgent(notification)) {
    playSound("request");
    alertTo(text);
  } else if (document.hidden) callOut.value = text;
  else if (path.peek() !== "/inbox" && !isFollowed(notification)) notify(text());
}

export function followInbox(): void {
  // What was there when the page opened is no news.
  let heard: Set<string> | undefined;
  const hear = (notifications: Notification[]) => {
    const before = heard;
    heard = new Set([...(before ?? []), ...notifications.map(deliveryOf)]);
    const latest = before && notifications.find((each) => !each.read && !before.has(deliveryOf(each)));
    if (latest && latest.kind !== Kind.ANNOUNCEMENT) announce(latest);
  };
  effect(() => {
    if (inboxVersion.value === undefined) heard = undefined;
    else if (!anyUnread.value) heard ??= new Set();
    else {
      let retry: ReturnType<typeof setTimeout> | undefined;
      let current = true;
      const read = () =>
        refreshInbox().then(
          (notifications) => current && hear(notifications),
          () => {
            if (current) retry = setTimeout(read, RETRY_MS);
          },
        );
      void untracked(read);
      return () => {
        current = false;
        clearTimeout(retry);
      };
    }
  });
  effect(() => {
    if (inSight.value) markRead(waiting.value.filter(isFollowed));
  });
  unread.subscribe((count) => navigator.setAppBadge?.(count).catch(() => undefined));
}
