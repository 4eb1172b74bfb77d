// What the table says to the player: the lines under the felt, and why a tapped card cannot be played.

import { ACE_OF_SPADES, type Card, suitOf } from "../cards/card";
import type { Event } from "../gen/taheet/table/v1/room_pb";
import { type Company, nameOf, narrate, narrateTrick, trickOutcome, trickReason, written } from "../table/narration";
import { ledSuit, type Scene } from "../table/scene";
import { suitNames } from "../words/cards";
import { reasonText } from "../words/reasons";
import { requests, table } from "../words/table";

/** The cards that the viewer may play now. */
export const legalCards = ({ turn, request }: Scene, me?: number): Card[] =>
  turn && turn.seat === me && !request ? turn.legal : [];

const isOpening = (scene: Scene) => !scene.lastTrick && scene.table.length === 0;

export function prompt(scene: Scene, event: Event | undefined, company: Company): string {
  const { turn, request } = scene;
  if (scene.stage === 0) return table.gathering();
  if (request) return requests.asked({ asker: nameOf(company, request.asker), giver: nameOf(company, request.giver) });
  if (scene.ending) return trickOutcome(scene.ending, company);
  if (!turn && event?.kind.case === "trickEnded") return trickOutcome(event.kind.value, company);
  if (!turn) return (event && narrate(event, company)) ?? "";
  if (turn.seat !== company.me) return table.turnOf({ name: nameOf(company, turn.seat) });
  const led = ledSuit(scene.table);
  if (!led) return isOpening(scene) ? table.openWithAce({ card: written(ACE_OF_SPADES) }) : table.lead();
  const suit = suitNames[led]();
  return turn.legal.some((card) => suitOf(card) === led) ? table.follow({ suit }) : table.mayTaheet({ suit });
}

/** The line that stays while play goes on: a request's answer, or else how the last trick ended and why. */
export function news({ ending, lastTrick }: Scene, answer: Event | undefined, company: Company): string {
  if (answer) return narrate(answer, company) ?? "";
  if (ending) return trickReason(ending, company);
  return lastTrick ? narrateTrick(lastTrick, company) : "";
}

export function whyNot(scene: Scene, me?: number): string {
  if (scene.loser !== undefined) return reasonText("STAGE_OVER");
  if (scene.request) return reasonText("REQUEST_PENDING");
  if (scene.turn?.seat !== me) return reasonText("NOT_YOUR_TURN");
  const led = ledSuit(scene.table);
  return led ? table.mustFollow({ suit: suitNames[led]() }) : reasonText("MUST_OPEN_WITH_ACE_OF_SPADES");
}

/** Why the player cannot ask for cards now, if they cannot. */
export function whyNoRequest(scene: Scene, me: number): string | undefined {
  if (scene.stage === 0 || scene.loser !== undefined) return reasonText("STAGE_OVER");
  if (scene.request) return reasonText("REQUEST_PENDING");
  if (!scene.seats[me]?.count) return reasonText("NOT_ACTIVE");
  if (scene.seats.filter(({ count }) => count > 0).length < 3) return reasonText("TOO_FEW_ACTIVE");
  return (scene.seats[me]?.requestsDeclined ?? 0) >= 2 ? reasonText("DECLINED_TWICE") : undefined;
}
