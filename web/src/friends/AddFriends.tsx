import { Share2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { useLoad } from "../api/hooks";
import { friendships } from "../api/services";
import { type ListFriendsResponse, Relation } from "../gen/taheet/social/v1/friends_pb";
import { moment } from "../language/format";
import { Form, Text, VERBATIM } from "../parts/fields";
import { Loaded } from "../parts/Loaded";
import { notify, shareLink } from "../parts/notices";
import { me } from "../player/store";
import { playerCode } from "../words/conduct";
import { friends as words } from "../words/friends";
import { news } from "../words/inbox";
import { People } from "./Befriend";
import { friendPath, playersIn, refreshFriends } from "./lists";

export async function sendRequest(to: { playerId: string } | { playerCode: string }): Promise<void> {
  const { player, relation } = await friendships.sendFriendRequest(to);
  const name = player?.displayName ?? "";
  notify(relation === Relation.FRIENDS ? news.friendAccepted({ name }) : words.requestSent({ name }));
  await refreshFriends();
}

export function OwnLink() {
  const code = me.value?.account?.playerCode;
  if (!code) return null;
  return (
    <div class="invitation">
      <span class="lines">
        <small>{playerCode.yours()}</small>
        <b class="code">{code}</b>
      </span>
      <button type="button" class="button primary" onClick={() => shareLink(friendPath(code))}>
        <Share2 />
        {words.shareLink()}
      </button>
    </div>
  );
}

export function AddFriends({ lists }: { lists: ListFriendsResponse }) {
  const [typed, setTyped] = useState("");
  const recent = useLoad(async (signal) => {
    const { players } = await friendships.listRecentPlayers({}, { signal });
    return players.flatMap(({ player, playedAtMs }) => (player ? { ...player, playedAtMs } : []));
  });
  const send = () => sendRequest({ playerCode: typed }).then(() => setTyped(""));
  // Someone just added from the list above keeps their one row there.
  const sent = playersIn(lists.sent).filter((who) => !recent.data?.some(({ playerId }) => playerId === who.playerId));
  return (
    <>
      <div class="panel stack">
        <OwnLink />
        <Form inline tone="" action={words.send()} onSubmit={send}>
          <Text
            label={words.codeOrLink()}
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
            dir="ltr"
            autocomplete="off"
            {...VERBATIM}
          />
        </Form>
      </div>
      <h2>{words.recent()}</h2>
      <Loaded from={recent}>
        {(people) =>
          people.length ? (
            <People people={people} note={({ playedAtMs }) => moment(playedAtMs)} />
          ) : (
            <p class="muted">{words.noneRecent()}</p>
          )
        }
      </Loaded>
      {sent.length > 0 && (
        <section class="stack">
          <h2>{words.sent()}</h2>
          <People people={sent} />
        </section>
      )}
    </>
  );
}
