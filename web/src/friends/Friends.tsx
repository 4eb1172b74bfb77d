import { Choice } from "../parts/fields";
import { Loaded } from "../parts/Loaded";
import { Page } from "../parts/Page";
import { useKept } from "../router";
import { common } from "../words/common";
import { friends as words } from "../words/friends";
import { board } from "../words/records";
import { AddFriends } from "./AddFriends";
import { People } from "./Befriend";
import { FriendList } from "./FriendList";
import { FriendsBoard } from "./FriendsBoard";
import { playersIn, useFriends } from "./lists";

export type View = "list" | "add" | "board";

export function Friends({ first }: { first: View }) {
  const [view, setView] = useKept("view", first);
  const loading = useFriends();
  const received = playersIn(loading.data?.received);
  return (
    <Page title={common.friends()}>
      <Choice<View>
        bare
        label={board.show()}
        value={view}
        onChange={setView}
        options={[
          ["list", words.list()],
          ["add", words.adding()],
          ["board", words.board()],
        ]}
      />
      {received.length > 0 && (
        <section class="stack">
          <h2>{words.received()}</h2>
          <People people={received} />
        </section>
      )}
      {view === "board" ? (
        <FriendsBoard />
      ) : (
        <Loaded from={loading}>
          {(lists) => (view === "add" ? <AddFriends lists={lists} /> : <FriendList onAdd={() => setView("add")} />)}
        </Loaded>
      )}
    </Page>
  );
}
