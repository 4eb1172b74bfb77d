import { type Card, cardLabel } from "../cards/card";
import type { Seat } from "../gen/taheet/game/v1/game_pb";
import { type Event, Mover, TrickEnd } from "../gen/taheet/table/v1/room_pb";
import { leftToRight } from "../language/format";
import { cardCount, cardsTaken, suitNames } from "../words/cards";
import { botNames, common } from "../words/common";
import { requests, table } from "../words/table";
import { highest, ledSuit, type Trick } from "./scene";

export type Sitter = Pick<Seat, "playerId" | "displayName" | "bot"> & { botNumber?: number };

/** Who is at a table, and which of them is looking. */
export interface Company {
  seats: readonly Sitter[];
  me?: number;
}

function ownName(sitter: Sitter | undefined, seat: number): string {
  if (sitter?.bot) return (botNames[(sitter.botNumber || seat + 1) - 1] ?? common.bot)();
  return sitter?.displayName || common.formerPlayer();
}

/** Namesakes are numbered in the order of their seats, as the server does it in a Lounge: "Sami", "Sami (2)". */
export function nameOf({ seats }: Company, seat: number): string {
  const own = seats.map(ownName);
  const given: string[] = [];
  for (const name of own.slice(0, seat + 1)) {
    let free = name;
    for (let n = 2; given.includes(free) || (free !== name && own.includes(free)); n++) free = `${name} (${n})`;
    given.push(free);
  }
  return given[seat] ?? common.formerPlayer();
}

/** A card in running text. `CardText` draws it as a small card. */
export const written = (card: Card) => leftToRight(cardLabel(card));

/** What came of a trick. */
export function trickOutcome({ end, seat, cards }: Trick, company: Company): string {
  const name = nameOf(company, seat);
  if (end === TrickEnd.BURN) return seat === company.me ? table.burnByYou() : table.burn({ name });
  return seat === company.me
    ? table.taheetOnYou({ cards: cardsTaken(cards.length) })
    : table.taheet({ name, cards: cardCount(cards.length) });
}

/** Why a trick ended as it did. */
export function trickReason({ end, cards }: Trick, company: Company, say = written): string {
  const [led, top, last] = [ledSuit(cards), highest(cards), cards.at(-1)];
  if (!led || !top || !last) return "";
  const suit = suitNames[led]();
  if (end === TrickEnd.BURN) return table.allFollowed({ suit });
  const card = say(top.card);
  return last.seat === company.me
    ? table.youLacked({ suit, card })
    : table.lacked({ name: nameOf(company, last.seat), suit, card });
}

export const narrateTrick = (trick: Trick, company: Company, say = written) =>
  `${trickOutcome(trick, company)} ${trickReason(trick, company, say)}`;

/** An event as a sentence, or nothing for one that needs no telling. */
export function narrate({ kind }: Event, company: Company, say: (card: Card) => string = written): string | undefined {
  const name = (seat: number) => nameOf(company, seat);
  switch (kind.case) {
    case "stageStarted":
      return table.dealt({ n: kind.value.stage });
    case "cardPlayed":
      return table.played({ name: name(kind.value.seat), card: say(kind.value.card) });
    case "trickEnded":
      return narrateTrick(kind.value, company, say);
    case "wentOut": {
      const { seat, place: n } = kind.value;
      return seat === company.me ? table.youWentOut({ n }) : table.wentOut({ name: name(seat), n });
    }
    case "cardsRequested":
      return requests.asked({ asker: name(kind.value.asker), giver: name(kind.value.giver) });
    case "requestAnswered": {
      const { asker, giver, accepted, count, mover } = kind.value;
      if (accepted) return requests.given({ asker: name(asker), giver: name(giver), cards: cardCount(count) });
      return (mover === Mover.CLOCK ? requests.unanswered : requests.declined)({ giver: name(giver) });
    }
    case "stageEnded": {
      const loser = kind.value.result?.order.at(-1) ?? 0;
      return loser === company.me ? table.youLost() : table.lost({ name: name(loser) });
    }
    default:
      return undefined;
  }
}
