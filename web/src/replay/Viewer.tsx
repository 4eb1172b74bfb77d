import { Pause, Play, StepBack, StepForward } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { CardChip, CardText } from "../cards/CardText";
import { type Card, sortHand } from "../cards/card";
import { Medal } from "../parts/figures";
import { BackLink, LanguageButton, Title } from "../parts/heading";
import { Player } from "../parts/Player";
import { Felt } from "../table/Felt";
import type { Company } from "../table/narration";
import type { Scene } from "../table/scene";
import { replay } from "../words/replay";
import type { Frame } from "./frames";

/** Cards to point out, with the class that marks each. */
type Marks = Readonly<Record<Card, "better" | "worse">>;

function Hands({ scene, company, marks }: { scene: Scene; company: Company; marks?: Marks }) {
  const small = scene.seats.every(({ count }) => count <= 5);
  return (
    <ul class={small ? "open-hands small" : "open-hands"} aria-label={replay.hands()}>
      {scene.seats.map(({ hand = [] }, seat) => (
        <li class={scene.turn?.seat === seat ? "active" : ""}>
          <Player company={company} seat={seat} />
          <span class="chips">
            {scene.out.includes(seat) && <Medal place={scene.out.indexOf(seat) + 1} />}
            {sortHand(hand).map((card) => (
              <span key={card} class={marks?.[card]}>
                <CardChip card={card} />
              </span>
            ))}
          </span>
        </li>
      ))}
    </ul>
  );
}

interface Props {
  title: string;
  back: string;
  company: Company;
  frames: readonly Frame[];
  index: number;
  onIndex(index: number): void;
  caption(frame: Frame, company: Company): string;
  timeFor(frame: Frame): number;
  autoplay?: boolean;
  /** Set while a position is being studied, which stops the playback. */
  marks?: Marks;
  badge?: ComponentChildren;
  /** Shown over the felt. */
  tabs?: ComponentChildren;
  children?: ComponentChildren;
}

/** A stage with all hands face up, to play, pause and step through. */
export function Viewer({ frames, index, onIndex, company, marks, timeFor, ...props }: Props) {
  const [wanted, setPlaying] = useState(props.autoplay === true && !matchMedia("(prefers-reduced-motion)").matches);
  const last = frames.length - 1;
  const frame = frames[index] as Frame;
  const playing = wanted && index < last && !marks;
  useEffect(() => {
    if (!playing) return;
    const timer = setTimeout(() => onIndex(index + 1), timeFor(frame));
    return () => clearTimeout(timer);
  }, [playing, frame]);
  const seek = (to: number) => {
    setPlaying(false);
    onIndex(Math.max(0, Math.min(last, to)));
  };
  const toggle = () => {
    setPlaying(!playing);
    onIndex(index === last ? 0 : index);
  };
  return (
    <main class="viewer">
      <header class="bar">
        <BackLink to={props.back} />
        <div class="titles">
          <Title text={props.title} />
          {props.badge}
        </div>
        <LanguageButton />
      </header>
      <div class="screen">
        {props.tabs}
        <Felt scene={frame.scene} company={company} />
        <p class="caption" role="status">
          <CardText text={props.caption(frame, company)} />
        </p>
        <div class="playback">
          <button
            type="button"
            class="icon"
            aria-label={replay.previous()}
            aria-disabled={index === 0}
            onClick={() => seek(index - 1)}
          >
            <StepBack />
          </button>
          <button
            type="button"
            class="icon primary"
            aria-label={playing ? replay.pause() : replay.play()}
            onClick={toggle}
          >
            {playing ? <Pause /> : <Play />}
          </button>
          <button
            type="button"
            class="icon"
            aria-label={replay.next()}
            aria-disabled={index === last}
            onClick={() => seek(index + 1)}
          >
            <StepForward />
          </button>
          <input
            type="range"
            aria-label={replay.position()}
            min={0}
            max={last}
            value={index}
            onInput={(event) => seek(event.currentTarget.valueAsNumber)}
          />
        </div>
      </div>
      <div class="notes stack">
        <Hands scene={frame.scene} company={company} marks={marks} />
        {props.children}
      </div>
    </main>
  );
}
