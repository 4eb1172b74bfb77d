import { Lightbulb } from "lucide-preact";
import { useState } from "preact/hooks";
import { history } from "../api/services";
import { CardText } from "../cards/CardText";
import type { Mistake } from "../gen/taheet/table/v1/history_pb";
import { percent } from "../language/format";
import { useAction } from "../parts/notices";
import type { Company } from "../table/narration";
import { coach, hintReason } from "../words/coach";
import { common } from "../words/common";
import { verdict } from "./verdict";

// With fewer, making no mistake is no feat.
const FEW_CHOICES = 3;

interface Props {
  roomId: string;
  company: Company;
  choices: { own: number; missed: number };
  shown?: Mistake;
  onShow(mistake: Mistake): void;
}

export function Review({ roomId, company, choices, shown, onShow }: Props) {
  const [mistakes, setMistakes] = useState<Mistake[]>();
  const [busy, run] = useAction();
  const ask = () => run(async () => setMistakes((await history.getReview({ roomId })).mistakes));
  const summary = () => {
    if (choices.own === 0) return coach.noChoice();
    if (mistakes?.length !== 0) return coach.about();
    return choices.missed > 0 || choices.own < FEW_CHOICES ? coach.cleanSoFar() : coach.clean();
  };
  return (
    <section class="panel stack review">
      <h2>{coach.review()}</h2>
      <p class="muted" role="status">
        {summary()}
      </p>
      {!mistakes && choices.own > 0 && (
        <button type="button" class="button primary" aria-busy={busy} onClick={ask}>
          <Lightbulb />
          {busy ? coach.thinking() : coach.ask()}
        </button>
      )}
      {mistakes?.map((mistake) => (
        <button
          type="button"
          key={mistake.turn}
          class="mistake"
          aria-pressed={mistake === shown}
          onClick={() => onShow(mistake)}
        >
          <b>
            <CardText text={verdict(mistake)} />
          </b>
          {mistake.better && <span>{hintReason(mistake.better, company)}</span>}
          <small>
            {common.stage({ n: mistake.stage })} ·{" "}
            {coach.chance({ played: percent(mistake.lossChancePlayed), better: percent(mistake.lossChanceBetter) })}
          </small>
        </button>
      ))}
    </section>
  );
}
