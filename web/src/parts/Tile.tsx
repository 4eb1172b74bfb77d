import { ChevronRight, type Spade } from "lucide-preact";

interface Props {
  to: string;
  icon: typeof Spade;
  tone: "gold" | "green" | "red" | "blue" | "violet";
  title: string;
  note?: string;
}

/** A large link to another screen. */
export function Tile({ to, icon: Icon, tone, title, note }: Props) {
  return (
    <a class={`tile ${tone}`} href={to}>
      <span class="badge">
        <Icon />
      </span>
      <span class="lines">
        <b>{title}</b>
        {note && <small>{note}</small>}
      </span>
      <ChevronRight class="with-text" />
    </a>
  );
}
