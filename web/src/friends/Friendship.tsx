// How the player stands with others, where they meet them: in a profile, behind a link, and after a match.

import { UserPlus } from "lucide-preact";
import { useState } from "preact/hooks";
import { useLoad } from "../api/hooks";
import { safety } from "../api/services";
import { playerId } from "../api/session";
import { Relation } from "../gen/taheet/social/v1/friends_pb";
import { leftToRight } from "../language/format";
import { GuestName, keepGuestName } from "../lounge/GuestName";
import { Dialog } from "../parts/Dialog";
import { Form } from "../parts/fields";
import { Loaded } from "../parts/Loaded";
import { Page } from "../parts/Page";
import type { Person as Subject } from "../safety/subjects";
import { common } from "../words/common";
import { friends as words } from "../words/friends";
import { home } from "../words/lobby";
import { OwnLink, sendRequest } from "./AddFriends";
import { awaitedText, Befriend, People } from "./Befriend";
import { FriendActions } from "./FriendActions";
import { recordText, useFriendsBoard } from "./FriendsBoard";
import { relationTo, useFriends } from "./lists";
import { type Named, Person, Whereabouts } from "./Person";

function WithFriend({ who }: { who: Named }) {
  const row = useFriendsBoard().data?.find(({ player }) => player?.playerId === who.playerId);
  return (
    <>
      <p class="heading">
        <Whereabouts playerId={who.playerId} />
        {row && <small>{recordText(row.record)}</small>}
      </p>
      <FriendActions who={who} />
    </>
  );
}

export function Friendship({ who }: { who: Named }) {
  if (!useFriends().data) return null;
  if (relationTo(who.playerId) === Relation.FRIENDS) return <WithFriend who={who} />;
  const awaited = awaitedText(who.playerId);
  return (
    <>
      {awaited && <p class="muted centred">{awaited}</p>}
      <Befriend playerId={who.playerId} />
    </>
  );
}

function Approach({ who }: { who: Named }) {
  const loading = useFriends();
  const send = (field: (name: string) => string) =>
    keepGuestName(field).then(() => sendRequest({ playerId: who.playerId }));
  return (
    <Loaded from={loading}>
      {() =>
        relationTo(who.playerId) ? (
          <Friendship who={who} />
        ) : (
          <Form action={words.sendRequest()} onSubmit={send}>
            <GuestName />
          </Form>
        )
      }
    </Loaded>
  );
}

/** Where a player's link leads. Opening it sends nothing. */
export function FriendLink({ playerCode }: { playerCode: string }) {
  const found = useLoad(async (signal) => (await safety.findPlayerByCode({ playerCode }, { signal })).player);
  return (
    <Page title={words.add()} back="/friends">
      <Loaded from={found}>
        {(who) => (
          <div class="panel stack">
            <div class="portrait">
              <Person who={who}>{leftToRight(who.playerCode)}</Person>
            </div>
            {who.playerId === playerId.value ? (
              <>
                <p class="muted">{words.ownLink()}</p>
                <OwnLink />
              </>
            ) : (
              <Approach who={who} />
            )}
          </div>
        )}
      </Loaded>
      <div class="buttons">
        <a class="button" href="/friends">
          {common.friends()}
        </a>
        <a class="button" href="/">
          {home.play()}
        </a>
      </div>
    </Page>
  );
}

export function AddTablemates({ people }: { people: Subject[] }) {
  const [open, setOpen] = useState(false);
  const known = useFriends().data;
  const strangers = known && people.some((each) => relationTo(each.playerId) !== Relation.FRIENDS);
  return (
    <>
      {strangers && (
        <button type="button" class="pill corner" onClick={() => setOpen(true)}>
          <UserPlus />
          {words.add()}
        </button>
      )}
      {open && (
        <Dialog title={words.recent()} onClose={() => setOpen(false)}>
          <People people={people.map(({ playerId, name }) => ({ playerId, displayName: name }))} />
        </Dialog>
      )}
    </>
  );
}
