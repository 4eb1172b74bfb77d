import { Check } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Lounge } from "../gen/taheet/matchmaking/v1/lounge_pb";
import { useAction } from "../parts/notices";
import { PushOffer } from "../push/PushOffer";
import { common } from "../words/common";
import { friends as words } from "../words/friends";
import { push } from "../words/push";
import { inviteToLounge, isInvited } from "./invitations";
import { friendsInOrder, useFriends } from "./lists";
import { type Named, Person, Whereabouts } from "./Person";

const SHOWN_AT_FIRST = 4;

interface Props {
  /** The id of the Lounge or the tournament. */
  to: string | undefined;
  invite(who: Named): Promise<unknown>;
}

export function InviteButton({ to, invite, who }: Props & { who: Named }) {
  const [busy, run] = useAction();
  const invited = isInvited(to, who.playerId);
  return (
    <button
      type="button"
      class="button slim"
      aria-label={`${invited ? words.invited() : words.invite()}: ${who.displayName}`}
      aria-busy={busy}
      onClick={() => run(() => invite(who))}
    >
      {invited ? <Check /> : words.invite()}
    </button>
  );
}

/** The friends who could still come, each one tap from an invitation. It is nothing to a player with no friends. */
export function InviteList({ present = [], ...inviting }: Props & { present?: string[] }) {
  useFriends();
  const [all, setAll] = useState(false);
  const absent = friendsInOrder.value.filter(({ playerId }) => !present.includes(playerId));
  if (!absent.length) return null;
  return (
    <section class="stack">
      <h2>{words.list()}</h2>
      <ul class="list">
        {absent.slice(0, all ? undefined : SHOWN_AT_FIRST).map((who) => (
          <li key={who.playerId} class="row">
            <Person who={who}>
              <Whereabouts playerId={who.playerId} />
            </Person>
            <InviteButton {...inviting} who={who} />
          </li>
        ))}
      </ul>
      {!all && absent.length > SHOWN_AT_FIRST && (
        <button type="button" class="button" onClick={() => setAll(true)}>
          {common.more()}
        </button>
      )}
    </section>
  );
}

export function WhileWaiting({ lounge: { loungeId, members, settings } }: { lounge: Lounge }) {
  const present = members.map(({ memberId }) => memberId);
  return (
    <>
      {members.length < (settings?.seats ?? 0) && (
        <InviteList to={loungeId} invite={inviteToLounge} present={present} />
      )}
      <PushOffer text={push.forLounge()} />
    </>
  );
}
