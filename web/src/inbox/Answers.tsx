import { friendships, lounges } from "../api/services";
import type { Notification } from "../gen/taheet/social/v1/inbox_pb";
import { loungePath } from "../lounge/address";
import { keepSeat } from "../lounge/enter";
import { useAction } from "../parts/notices";
import { go } from "../router";
import { inbox as words } from "../words/inbox";
import { rematch } from "../words/lobby";
import { refreshInbox } from "./current";

/** The two answers to an invitation or a challenge. */
export function Answers({ notification: { notificationId, lounge } }: { notification: Notification }) {
  const [busy, run] = useAction();
  if (!lounge) return null;
  const accept = async () => {
    // A stake is agreed to at the Lounge's door, which also explains whatever keeps the player out.
    const seat = { code: lounge.code, acceptedStages: lounge.stages };
    if (!lounge.stake) await lounges.joinLounge(seat).then(keepSeat, () => undefined);
    go(loungePath(lounge));
  };
  const decline = () => friendships.declineInvitation({ notificationId }).then(refreshInbox);
  return (
    <div class="buttons answers">
      <button type="button" class="button primary" aria-busy={busy} onClick={() => run(accept)}>
        {words.accept()}
      </button>
      <button type="button" class="button" onClick={() => run(decline)}>
        {rematch.decline()}
      </button>
    </div>
  );
}
