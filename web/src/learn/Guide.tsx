import { CirclePlay } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { CardFace } from "../cards/CardFace";
import { CardText } from "../cards/CardText";
import { ACE_OF_SPADES, suitOf } from "../cards/card";
import { Page } from "../parts/Page";
import { Tile } from "../parts/Tile";
import { useKept } from "../router";
import { written } from "../table/narration";
import { TrickRow } from "../table/TrickRow";
import { answers, cast, chapters, guide } from "../words/guide";

function Cards({ cards, only }: { cards: string; only?: string }) {
  return (
    <div class="card-row">
      {cards.split(" ").map((card) => (
        <span key={card} class={only && suitOf(card) !== only ? "dimmed" : ""}>
          <CardFace card={card} />
        </span>
      ))}
    </div>
  );
}

function Trick({ cards }: { cards: string }) {
  const played = cards.split(" ").map((card, seat) => ({ card, seat, owner: seat }));
  return <TrickRow cards={played} name={(seat) => cast[seat]?.() ?? ""} />;
}

const PICTURES: Record<keyof typeof chapters, () => ComponentChildren> = {
  goal: () => <Cards cards="2C TC JC QC KC AC" />,
  opening: () => <Cards cards={ACE_OF_SPADES} />,
  following: () => <Cards cards="7S 3H QH 9C JD" only="H" />,
  burn: () => <Trick cards="6D 9D KD 2D" />,
  taheet: () => <Trick cards="5C QC AH" />,
  request: () => <Cards cards="4H 8D" />,
};

function Answer({ question, answer, house }: (typeof answers)[number]) {
  const [open, setOpen] = useKept(question.en, false);
  return (
    <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{question()}</summary>
      {answer && <p>{answer()}</p>}
      {house && (
        <p>
          <span class="tag">{guide.houseRule()}</span> {house()}
        </p>
      )}
    </details>
  );
}

export function Guide() {
  return (
    <Page title={guide.title()} wide>
      <Tile to="/guide/round" icon={CirclePlay} tone="gold" title={guide.watch()} note={guide.watchNote()} />
      <div class="chapters">
        {Object.entries(chapters).map(([key, { title, text, picture }]) => (
          <section key={key} class="panel stack">
            <h2>{title()}</h2>
            <p>
              <CardText text={text({ card: written(ACE_OF_SPADES) })} />
            </p>
            <figure>
              {PICTURES[key as keyof typeof chapters]()}
              <figcaption>{picture()}</figcaption>
            </figure>
          </section>
        ))}
      </div>
      <h2>{guide.answers()}</h2>
      <div class="list">
        {answers.map((each) => (
          <Answer key={each.question.en} {...each} />
        ))}
      </div>
      <p class="muted">{guide.houseRules()}</p>
    </Page>
  );
}
