import { History } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { tables } from "../api/services";
import { CardText } from "../cards/CardText";
import { countdown } from "../language/format";
import { Reconnecting, useAction } from "../parts/notices";
import { useTimeLeft } from "../table/Clock";
import { table } from "../words/table";
import type { LiveRoom, Seating } from "./live";
import { news } from "./prompt";

const IDLE_WARNING_MS = 120_000;

interface Call {
  roomId: string;
  text: string;
  action: string;
  children?: ComponentChildren;
}

/** Asks an absent player for a sign of life. */
function CallBack({ roomId, text, action, children }: Call) {
  const [busy, run] = useAction();
  return (
    <p class="call-back">
      <span role="alert">{text}</span>
      {children}
      <button
        type="button"
        class="button primary"
        aria-busy={busy}
        onClick={() => run(() => tables.returnToSeat({ roomId }))}
      >
        {action}
      </button>
    </p>
  );
}

interface Props {
  live: LiveRoom;
  seating: Seating;
  /** A card has waited long for the server. */
  slow: boolean;
}

/** Stands in for `children` during the last minutes of an idle Practice. */
function IdleWarning({ roomId, at, children }: { roomId: string; at: number; children: ComponentChildren }) {
  const left = useTimeLeft(at);
  if (left > IDLE_WARNING_MS) return <>{children}</>;
  return (
    <CallBack roomId={roomId} text={table.closesSoon()} action={table.stillHere()}>
      <span role="timer">{countdown(left)}</span>
    </CallBack>
  );
}

function MostUrgent({ live, seating: { room, company, director }, slow }: Props) {
  const scene = director.scene.value;
  const mine = scene.seats[company.me ?? -1];
  if (live.lost.value) {
    return (
      <Reconnecting
        outage={live.lost.value}
        text={mine && `${table.reconnecting()} ${room.turnMs ? table.clockRuns() : ""}`}
      />
    );
  }
  if (slow) return <Reconnecting text={table.cardOnItsWay()} />;
  if (mine?.standIn) return <CallBack roomId={room.roomId} text={table.standingIn()} action={table.takeSeat()} />;
  if (director.skipping.value) return null;
  const answer = live.answer.value;
  const fresh = answer ?? scene.ending;
  const line = (
    <p class={fresh ? "fresh" : ""}>
      {!fresh && scene.lastTrick && <History />}
      <CardText text={news(scene, answer, company)} />
    </p>
  );
  if (!scene.turn?.closesAtMs || scene.turn.seat !== company.me) return line;
  return (
    <IdleWarning roomId={room.roomId} at={live.localTime(scene.turn.closesAtMs)}>
      {line}
    </IdleWarning>
  );
}

/** The strip between the felt and the prompt. */
export function News(props: Props) {
  return (
    <div class="news">
      <MostUrgent {...props} />
    </div>
  );
}
