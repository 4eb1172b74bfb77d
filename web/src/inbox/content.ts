// What each kind of notification says, and where it leads.

import { Flag, Megaphone, Swords, Trophy, UserCheck, UserPlus, Users, UserX } from "lucide-preact";
import { textOf } from "../bulletin/current";
import { NotificationKind as Kind, type Notification } from "../gen/taheet/social/v1/inbox_pb";
import { day, isolate, moment } from "../language/format";
import { loungePath } from "../lounge/address";
import { inOurLanguage, tournamentPath } from "../tournament/address";
import { common, stageCount } from "../words/common";
import { news } from "../words/inbox";

export interface Content {
  icon: typeof Flag;
  text: string;
  note?: string;
  to?: string;
}

const joined = (...parts: (string | false)[]) => parts.filter(Boolean).join(" · ");

function ofLounge({ kind, lounge }: Notification, name: string): Content | undefined {
  if (!lounge) return undefined;
  const note = joined(
    stageCount(lounge.stages),
    lounge.stake ? common.stakeEach({ n: lounge.stake }) : common.noStake(),
  );
  const to = loungePath(lounge);
  return kind === Kind.DUEL_CHALLENGE
    ? { icon: Swords, text: news.duel({ name }), note, to }
    : { icon: Users, text: news.invitation({ name }), note, to };
}

function ofTournament({ kind, tournament }: Notification, name: string): Content | undefined {
  if (!tournament) return undefined;
  const { englishName, arabicName, startsAtMs, prize, place } = tournament;
  const title = inOurLanguage(englishName, arabicName);
  const starts = startsAtMs > 0 && moment(startsAtMs);
  const saying = (text: string, detail: string | false = false) => {
    return { icon: Trophy, text, note: joined(title && isolate(title), detail), to: tournamentPath(tournament) };
  };
  switch (kind) {
    case Kind.TOURNAMENT_INVITATION:
      return saying(news.tournamentInvitation({ name }), starts);
    case Kind.TOURNAMENT_STARTING:
      return saying(news.tournamentStarting(), starts);
    case Kind.TOURNAMENT_MATCH:
      return { ...saying(news.tournamentMatch()), to: `/room/${tournament.roomId}` };
    case Kind.TOURNAMENT_CANCELLED:
      return saying(news.tournamentCancelled());
    case Kind.TOURNAMENT_RESULT:
      return saying(news.tournamentResult({ n: place }), prize > 0 && news.prize({ n: prize }));
    default:
      return undefined;
  }
}

/** Undefined for a kind from a later server. */
export function contentOf(notification: Notification): Content | undefined {
  const { kind, sender, report, announcement } = notification;
  const name = sender?.displayName || common.formerPlayer();
  switch (kind) {
    case Kind.FRIEND_REQUEST:
      return { icon: UserPlus, text: news.friendRequest({ name }), to: "/friends" };
    case Kind.FRIEND_ACCEPTED:
      return { icon: UserCheck, text: news.friendAccepted({ name }), to: "/friends" };
    case Kind.LOUNGE_INVITATION:
    case Kind.DUEL_CHALLENGE:
      return ofLounge(notification, name);
    case Kind.INVITATION_DECLINED:
      return { icon: UserX, text: news.declined({ name }) };
    case Kind.REPORT_RESOLVED: {
      const text = report?.upheld ? news.reportUpheld() : news.reportClosed();
      return { icon: Flag, text, note: report && news.reportedAt({ date: day(report.reportedAtMs) }) };
    }
    case Kind.ANNOUNCEMENT:
      return announcement && { icon: Megaphone, text: textOf(announcement) };
    default:
      return ofTournament(notification, name);
  }
}

/** A notification that is sent again keeps its id. */
export const deliveryOf = ({ notificationId, createdAtMs }: Notification) => `${notificationId} ${createdAtMs}`;

export const invitesToLounge = ({ kind }: Notification) =>
  kind === Kind.LOUNGE_INVITATION || kind === Kind.DUEL_CHALLENGE;

/** It will not wait, so the bar under the header shows it. */
export const isUrgent = (notification: Notification) =>
  invitesToLounge(notification) ||
  notification.kind === Kind.TOURNAMENT_INVITATION ||
  notification.kind === Kind.TOURNAMENT_STARTING;
