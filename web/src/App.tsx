import { useErrorBoundary } from "preact/hooks";
import { ACCOUNT_ROUTES } from "./account/routes";
import { Guide } from "./learn/Guide";
import { Round } from "./learn/Round";
import { Invitation } from "./lounge/Invitation";
import { Lounges, NewLounge } from "./lounge/Lounges";
import { Empty } from "./parts/Loaded";
import { Toast } from "./parts/notices";
import { Page } from "./parts/Page";
import { Replay } from "./replay/Replay";
import { Room } from "./room/Room";
import { path, type Route } from "./router";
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

const ROUTES: Route[] = [
  ["", () => <Home />],
  ["/practice", () => <Practice />],
  ["/ranked", () => <Ranked />],
  ["/lounges", () => <Lounges />],
  ["/lounges/new", () => <NewLounge />],
  ["/lounge/*", (code) => <Invitation code={code} />],
  ["/room/*", (id) => <Room roomId={id} />],
  ["/replay/*", (id) => <Replay roomId={id} />],
  ["/wallet", () => <Wallet />],
  ["/leaderboard", () => <Leaderboard />],
  ["/profile", () => <Profile />],
  ["/profile/*", (id) => <Profile playerId={id} />],
  ["/matches", () => <Matches />],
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

function decode(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

function Screen({ at }: { at: string }) {
  const [crash] = useErrorBoundary((error) => reportError(error));
  if (crash) return <DeadEnd text={reasonText("INTERNAL")} />;
  for (const [pattern, screen] of ROUTES) {
    const match = at.match(`^${pattern.replace("*", "([^/]+)")}/?$`);
    if (match) return screen(decode(match[1] ?? ""));
  }
  return <DeadEnd text={common.notFound()} />;
}

export function App() {
  // The key makes each address a fresh screen, so the last one's streams are closed.
  return (
    <>
      <Screen key={path.value} at={path.value} />
      <Toast />
    </>
  );
}
