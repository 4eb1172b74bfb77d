import { RotateCcw } from "lucide-preact";
import { lounges } from "../api/services";
import { useAction } from "../parts/notices";
import { refreshStatus, status } from "../player/store";
import { go } from "../router";
import { results } from "../words/table";
import { loungePath } from "./address";

/** For the result of a Lounge's match: offers a rematch, or answers the one on offer. */
export function Rematch({ roomId }: { roomId: string }) {
  const [busy, run] = useAction();
  const lounge = [status.value?.rematch, status.value?.finishedLounge].find((each) => each?.lastRoomId === roomId);
  if (!lounge) return null;
  const offer = async () => {
    await lounges.rematch({ loungeId: lounge.loungeId });
    await refreshStatus();
    go(loungePath(lounge), { replace: true });
  };
  return (
    <button type="button" class="button primary" aria-busy={busy} onClick={() => run(offer)}>
      <RotateCcw />
      {results.rematch()}
    </button>
  );
}
