import type { Tournament } from "../gen/taheet/matchmaking/v1/tournament_pb";
import { language } from "../language/language";
import { stored } from "../stored";
import { tournamentBar as words } from "../words/tournamentBar";

const ROOMS_KEPT = 30;

export const tournamentPath = ({ code, tournamentId }: { code?: string; tournamentId: string }) =>
  `/tournament/${code?.replaceAll(" ", "") || tournamentId}`;

/** How to ask for the tournament that an address, a pasted link or a typed code names. The server reads the codes. */
export function tournamentNamed(text: string): { tournamentId: string } | { code: string } {
  const tournamentId = text.match(/(?:^|\/tournament\/)([0-9a-f]{32})\b/)?.[1];
  return tournamentId ? { tournamentId } : { code: text };
}

export const inOurLanguage = (title = "", arabic = "") => (language.value === "ar" && arabic) || title;

export const tournamentName = ({ settings, hostName }: Pick<Tournament, "settings" | "hostName">) =>
  inOurLanguage(settings?.title, settings?.titleAr) || (hostName ? words.ofHost({ name: hostName }) : words.one());

/** A room does not say whose match it holds, and the status forgets a tournament as soon as the player is out. */
const rooms = stored<[roomId: string, tournamentId: string][]>("tournament-rooms", []);

export const tournamentOfRoom = (roomId: string) => rooms.value.find(([room]) => room === roomId)?.[1];

export function noteTournamentRoom(roomId: string, tournamentId: string): void {
  if (rooms.peek().some(([room]) => room === roomId)) return;
  rooms.value = [...rooms.peek().slice(1 - ROOMS_KEPT), [roomId, tournamentId]];
}
