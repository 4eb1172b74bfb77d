import { EllipsisVertical, User } from "lucide-preact";
import { useState } from "preact/hooks";
import { friendships } from "../api/services";
import { Dialog } from "../parts/Dialog";
import { Switch } from "../parts/fields";
import { Empty } from "../parts/Loaded";
import { complain, useAction } from "../parts/notices";
import { Row } from "../parts/Row";
import { presence, social } from "../player/store";
import { PushOffer } from "../push/PushOffer";
import { friends as words } from "../words/friends";
import { lounge } from "../words/lobby";
import { push } from "../words/push";
import { profile } from "../words/records";
import { FriendActions } from "./FriendActions";
import { InviteButton } from "./Invite";
import { inviteToLounge, openLounge, sitsWithMe, watch } from "./invitations";
import { friendsInOrder } from "./lists";
import { type Named, Person, Whereabouts } from "./Person";

/** The likeliest thing to do with a friend now. */
function Shortcut({ who }: { who: Named }) {
  const [busy, run] = useAction();
  if (sitsWithMe(who.playerId)) return null;
  if (openLounge.value || !presence.value?.get(who.playerId)?.watchable) {
    return <InviteButton to={openLounge.value?.loungeId} invite={inviteToLounge} who={who} />;
  }
  return (
    <button
      type="button"
      class="button slim"
      aria-label={`${lounge.watch()}: ${who.displayName}`}
      aria-busy={busy}
      onClick={() => run(() => watch(who))}
    >
      {lounge.watch()}
    </button>
  );
}

export function PresenceSwitch() {
  // The switch moves at once, and back if the server refuses.
  const [wish, setWish] = useState<{ hidden: boolean; over: unknown }>();
  const summary = social.value;
  if (!summary) return null;
  const set = (hidden: boolean) => {
    setWish({ hidden, over: summary });
    friendships.setPresenceHidden({ hidden }).catch((error) => {
      setWish(undefined);
      complain(error);
    });
  };
  return (
    <div class="panel">
      <Switch
        label={words.hide()}
        value={wish?.over === summary ? wish.hidden : summary.presenceHidden}
        onChange={set}
      />
      <small>{words.hideMeans()}</small>
    </div>
  );
}

export function FriendList({ onAdd }: { onAdd(): void }) {
  const [chosenId, choose] = useState<string>();
  const all = friendsInOrder.value;
  const chosen = all.find(({ playerId }) => playerId === chosenId);
  const close = () => choose(undefined);
  return (
    <>
      {all.length ? (
        <>
          <ul class="list friends">
            {all.map((who) => (
              <li key={who.playerId} class="row">
                <button type="button" class="person" aria-haspopup="dialog" onClick={() => choose(who.playerId)}>
                  <Person who={who}>
                    <Whereabouts playerId={who.playerId} />
                  </Person>
                  <EllipsisVertical />
                </button>
                <Shortcut who={who} />
              </li>
            ))}
          </ul>
          <PushOffer text={push.forFriends()} />
          <PresenceSwitch />
        </>
      ) : (
        <Empty text={words.none()}>
          <button type="button" class="button primary" onClick={onAdd}>
            {words.addSome()}
          </button>
        </Empty>
      )}
      {chosen && (
        <Dialog title={chosen.displayName} onClose={close}>
          <FriendActions who={chosen} onInvited={close}>
            <Row icon={User} title={profile.title()} href={`/profile/${chosen.playerId}`} />
          </FriendActions>
        </Dialog>
      )}
    </>
  );
}
