import { signal } from "@preact/signals";
import { RotateCcw } from "lucide-preact";
import { useRef } from "preact/hooks";
import { refusalOf } from "../api/refusal";
import { lounges } from "../api/services";
import type { Lounge } from "../gen/taheet/matchmaking/v1/lounge_pb";
import { Terms } from "../parts/figures";
import { complain, useAction } from "../parts/notices";
import { Obstacle, obstacleTo } from "../parts/WayOn";
import { isGathering, lounge as myLounge, refreshStatus, status } from "../player/store";
import { path } from "../router";
import { playerCount } from "../words/common";
import { concerns, rematch as words } from "../words/lobby";
import { hostName, loungeName, loungePath, stakeOf } from "./address";
import { enterLounge } from "./enter";

/** The room after whose match the player last said no. */
const declinedAfter = signal("");

/** A refusal here means that the offer has changed, so the status is read again. */
function useAnswer() {
  return useAction((error) => {
    complain(error);
    if (refusalOf(error).reason) refreshStatus().catch(() => undefined);
  });
}

async function joinRematch({ loungeId, lastRoomId }: Lounge): Promise<void> {
  const replace = path.peek() === `/room/${lastRoomId}` || path.peek().startsWith("/lounge/");
  await enterLounge(await lounges.rematch({ loungeId }), { replace });
}

/** A rematch that another player offers, with both answers. */
export function Offer({ lounge }: { lounge: Lounge }) {
  const [busy, run] = useAnswer();
  const decline = async () => {
    await lounges.leaveLounge({ loungeId: lounge.loungeId });
    declinedAfter.value = lounge.lastRoomId;
    await refreshStatus();
  };
  return (
    <div class="rematch">
      <p class="lines" role="status">
        <b>{words.offeredBy({ name: hostName(lounge) })}</b>
        {lounge.settings && stakeOf(lounge) > 0 && (
          <Terms seats={playerCount(lounge.settings.seats)} of={lounge.settings} />
        )}
      </p>
      <div class="buttons">
        <button type="button" class="button primary" aria-busy={busy} onClick={() => run(() => joinRematch(lounge))}>
          {words.accept()}
        </button>
        <button type="button" class="button" onClick={() => run(decline)}>
          {words.decline()}
        </button>
      </div>
    </div>
  );
}

/** For the result of a Lounge's match: offers a rematch, or answers the one on offer. */
export function Rematch({ roomId }: { roomId: string }) {
  const [busy, run] = useAnswer();
  const [offer, finished, joined] = [status.value?.rematch, status.value?.finishedLounge, myLounge.value].map(
    (lounge) => (lounge?.lastRoomId === roomId ? lounge : undefined),
  );
  const wasOffered = useRef(false);
  wasOffered.current ||= offer !== undefined;
  if (joined && isGathering(joined)) {
    return (
      <a class="button primary" href={loungePath(joined)}>
        {concerns.inLounge({ name: loungeName(joined) })}
      </a>
    );
  }
  const obstacle = obstacleTo(stakeOf(offer ?? finished));
  return (
    <>
      {offer && <Offer lounge={offer} />}
      {!offer && wasOffered.current && (
        <p class="muted centred" role="status">
          {declinedAfter.value === roomId ? words.declined() : words.withdrawn()}
        </p>
      )}
      {obstacle && <Obstacle reason={obstacle} />}
      {finished && (
        <button type="button" class="button primary" aria-busy={busy} onClick={() => run(() => joinRematch(finished))}>
          <RotateCcw />
          {words.offer()}
        </button>
      )}
    </>
  );
}
