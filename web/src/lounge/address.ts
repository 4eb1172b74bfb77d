import type { Lounge } from "../gen/taheet/matchmaking/v1/lounge_pb";
import { lounge as words } from "../words/lobby";

/** The invitation link. An outsider is not told the code of a Lounge in the public list, and goes by its id. */
export const loungePath = ({ code, loungeId }: Pick<Lounge, "code" | "loungeId">) =>
  `/lounge/${code.replaceAll(" ", "") || loungeId}`;

/** How to ask for the Lounge that an address, a pasted link or a typed code names. The server reads the codes. */
export function loungeNamed(text: string): { loungeId: string } | { code: string } {
  const loungeId = text.match(/(?:^|\/lounge\/)([0-9a-f]{32})\b/)?.[1];
  return loungeId ? { loungeId } : { code: text };
}

export const hostName = ({ members, hostId }: Lounge) =>
  members.find(({ memberId }) => memberId === hostId)?.displayName ?? "";

/** The server gives a Lounge with no title its host's name, which a sentence cannot use as it is. */
export function loungeName(lounge: Lounge): string {
  const [title, host] = [lounge.settings?.name, hostName(lounge)];
  if (title && title !== host) return title;
  return host ? words.ofHost({ name: host }) : "Lounge";
}

/** The coins that are held from each player for the whole match. */
export const stakeOf = (lounge: Lounge | undefined) =>
  (lounge?.settings?.stake ?? 0n) * BigInt(lounge?.settings?.stages ?? 0);
