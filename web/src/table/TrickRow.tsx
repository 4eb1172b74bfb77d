import { Crown } from "lucide-preact";
import { CardFace } from "../cards/CardFace";
import { suitOf } from "../cards/card";
import { Name } from "./Name";
import { highest, ledSuit, type Played } from "./scene";

/** A trick laid out in the order played, with a name under each card. */
export function TrickRow({ cards, name }: { cards: readonly Played[]; name(seat: number): string }) {
  const top = highest(cards);
  return (
    <ol class="trick-row">
      {cards.map(({ seat, card }) => (
        <li key={card} class={card === top?.card ? "highest" : suitOf(card) === ledSuit(cards) ? "" : "off-suit"}>
          <CardFace card={card} />
          {card === top?.card && <Crown class="crown" />}
          <Name text={name(seat)} />
        </li>
      ))}
    </ol>
  );
}
