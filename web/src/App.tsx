import type { VNode } from "preact";
import { useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";
import { ACCOUNT_ROUTES } from "./account/routes";
import { ended, playerId } from "./api/session";
import { WithFriends, WithTournaments } from "./laterParts";
import { Guide } from "./learn/Guide";
import { Round } from "./learn/Round";
import { Invitation } from "./lounge/Invitation";
import { Lounges, NewLounge } from "./lounge/Lounges";
import { Empty } from "./parts/Loaded";
import { Toast } from "./parts/notices";
import { Page } from "./parts/Page";
import { SignedOut } from "./player/SignedOut";
import { Replay } from "./replay/Replay";
import { Room } from "./room/Room";
import { go, path, type Route, screenAt, useKeptScroll } from "./router";
import { AvoidedList } from "./safety/AvoidedList";
import { SafetyDialog } from "./safety/SafetyDialog";
import { SanctionDialog } from "./safety/Sanctions";
import { Home } from "./screens/Home";
import { Leaderboard } from "./screens/Leaderboard";
import { Matches } from "./screens/Matches";
import { Practice } from "./screens/Practice";
import { Profile } from "./screens/Profile";
import { Ranked } from "./screens/Ranked";
import { Settings } from "./screens/Settings";
import { Wallet } from "./screens/Wallet";
import { common } from "./words/common";
import { reasonText } from "./words/reasons";

/** Screens that act for a player, and make a guest of a visitor who is none. */
const PLAYER_ROUTES: Route[] = [
  ["", () => <Home />],
  ["/practice", () => <Practice />],
  ["/ranked", () => <Ranked />],
  ["/lounges", () => <Lounges />],
  ["/lounges/new", () => <NewLounge />],
  ["/lounge/*", (address) => <Invitation address={address} />],
  ["/room/*", (id) => <Room roomId={id} />],
  ["/replay/*", (id) => <Replay roomId={id} />],
  ["/wallet", () => <Wallet />],
  ["/leaderboard", () => <Leaderboard />],
  ["/profile", () => <Profile />],
  ["/profile/*", (id) => <Profile playerId={id} />],
  ["/matches", () => <Matches />],
  ["/blocked", () => <AvoidedList />],
  ["/friends", () => <WithFriends screen>{({ Friends }) => <Friends first="list" />}</WithFriends>],
  ["/friends/add", () => <WithFriends screen>{({ Friends }) => <Friends first="add" />}</WithFriends>],
  ["/friends/board", () => <WithFriends screen>{({ Friends }) => <Friends first="board" />}</WithFriends>],
  ["/friend/*", (code) => <WithFriends screen>{({ FriendLink }) => <FriendLink playerCode={code} />}</WithFriends>],
  ["/inbox", () => <WithFriends screen>{({ Inbox }) => <Inbox />}</WithFriends>],
  ["/tournaments", () => <WithTournaments screen>{({ Tournaments }) => <Tournaments />}</WithTournaments>],
  ["/tournaments/new", () => <WithTournaments screen>{({ NewTournament }) => <NewTournament />}</WithTournaments>],
  [
    "/tournament/*",
    (address) => (
      <WithTournaments screen>{({ TournamentPage }) => <TournamentPage address={address} />}</WithTournaments>
    ),
  ],
];

const OPEN_ROUTES: Route[] = [
  ["/settings", () => <Settings />],
  ["/guide", () => <Guide />],
  ["/guide/round", () => <Round />],
  ...ACCOUNT_ROUTES,
];

function DeadEnd({ text }: { text: string }) {
  return (
    <Page title="TAHEET">
      <Empty text={text}>
        <a class="button" href="/" target="_self">
          {common.home()}
        </a>
      </Empty>
    </Page>
  );
}

/** Takes a player's screen away when another tab signs them out, or signs in as somebody else. */
function PlayerScreen({ children }: { children: VNode }) {
  const player = playerId.value;
  const owner = useRef(player);
  owner.current ??= player;
  const changed = owner.current !== player && path.peek() !== "/";
  useLayoutEffect(() => {
    if (changed) go("/", { replace: true });
  }, [changed]);
  return changed ? null : children;
}

function Screen({ at }: { at: string }) {
  const [crash] = useErrorBoundary((error) => reportError(error));
  useKeptScroll();
  if (crash) return <DeadEnd text={reasonText("INTERNAL")} />;
  const screen = screenAt(at, PLAYER_ROUTES);
  if (!screen) return screenAt(at, OPEN_ROUTES) ?? <DeadEnd text={common.notFound()} />;
  return ended.value ? <SignedOut who={ended.value} /> : <PlayerScreen>{screen}</PlayerScreen>;
}

export function App() {
  // The key makes each address a fresh screen, so the last one's streams are closed.
  return (
    <>
      <Screen key={path.value} at={path.value} />
      <SafetyDialog />
      <SanctionDialog />
      <Toast />
    </>
  );
}
