import {
  ChartLine,
  Flag,
  Gavel,
  KeyRound,
  ListFilter,
  Megaphone,
  Radio,
  ScrollText,
  Settings2,
  ShieldUser,
  Trophy,
  Users,
  VenetianMask,
} from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Empty, Loaded } from "../src/parts/Loaded";
import { Toast } from "../src/parts/notices";
import { path, type Route, screenAt, useKeptScroll } from "../src/router";
import { common } from "../src/words/common";
import { reasonText } from "../src/words/reasons";
import { credential } from "./api/credential";
import { useFresh } from "./api/refresh";
import {
  bulletin,
  fairPlay,
  matchmaking,
  may,
  me,
  moderation,
  operators,
  support,
  tables,
  tournaments,
  wordFilter,
} from "./api/services";
import { Frame, type Section } from "./Frame";
import { closeDialog, OpenAct } from "./parts/Act";
import { PlayerPage } from "./player/PlayerPage";
import { Announcements } from "./screens/Announcements";
import { FlagPage, Flags } from "./screens/Flags";
import { Log } from "./screens/Log";
import { Operators } from "./screens/Operators";
import { Overview } from "./screens/Overview";
import { Replay } from "./screens/Replay";
import { Reports } from "./screens/Reports";
import { Rooms } from "./screens/Rooms";
import { Sanctions } from "./screens/Sanctions";
import { Search } from "./screens/Search";
import { Settings } from "./screens/Settings";
import { Entrance, ProviderReturn, SignIn } from "./screens/SignIn";
import { Tokens } from "./screens/Tokens";
import { WordFilter } from "./screens/WordFilter";
import { TournamentPage } from "./tournaments/TournamentPage";
import { Tournaments } from "./tournaments/Tournaments";
import { filter, flags, penalties, reports } from "./words/moderation";
import { players } from "./words/players";
import { announcements, charts, rooms, settings } from "./words/service";
import { log, staff, tokens } from "./words/staff";
import { events } from "./words/tournaments";

interface Screens extends Section {
  list(): VNode;
  /** The page of one of its items. */
  item?(id: string): VNode;
}

const GROUPS: Screens[][] = [
  [
    { to: "/", title: charts.title, icon: ChartLine, needs: support.getPlayerChart, list: () => <Overview /> },
    {
      to: "/players",
      title: players.title,
      icon: Users,
      needs: support.searchPlayers,
      list: () => <Search />,
      item: (id) => <PlayerPage playerId={id} />,
    },
    { to: "/rooms", title: rooms.title, icon: Radio, needs: tables.listLiveRooms, list: () => <Rooms /> },
    {
      to: "/tournaments",
      title: events.list,
      icon: Trophy,
      needs: tournaments.listAllTournaments,
      list: () => <Tournaments />,
      item: (id) => <TournamentPage tournamentId={id} />,
    },
  ],
  [
    { to: "/reports", title: reports.title, icon: Flag, needs: moderation.listReportGroups, list: () => <Reports /> },
    {
      to: "/flags",
      title: flags.title,
      icon: VenetianMask,
      needs: fairPlay.listFlags,
      list: () => <Flags />,
      item: (id) => <FlagPage flagId={id} />,
    },
    {
      to: "/sanctions",
      title: penalties.title,
      icon: Gavel,
      needs: moderation.listSanctions,
      list: () => <Sanctions />,
    },
    {
      to: "/filter",
      title: filter.title,
      icon: ListFilter,
      needs: wordFilter.listFilterWords,
      list: () => <WordFilter />,
    },
  ],
  [
    {
      to: "/announcements",
      title: announcements.title,
      icon: Megaphone,
      needs: bulletin.listAnnouncements,
      list: () => <Announcements />,
    },
    { to: "/settings", title: settings.title, icon: Settings2, needs: matchmaking.getQueues, list: () => <Settings /> },
  ],
  [
    {
      to: "/operators",
      title: staff.title,
      icon: ShieldUser,
      needs: operators.listOperators,
      list: () => <Operators />,
      item: (name) => <Tokens operatorName={name} />,
    },
    { to: "/log", title: log.title, icon: ScrollText, needs: operators.listActions, list: () => <Log /> },
    { to: "/tokens", title: tokens.mine, icon: KeyRound, needs: operators.listOperatorTokens, list: () => <Tokens /> },
  ],
];

const framed = (title: string, screen: VNode, back?: string) => (
  <Frame groups={GROUPS} title={title} back={back}>
    {screen}
  </Frame>
);

const ROUTES: Route[] = [
  ["/replay/*", (roomId) => <Replay roomId={roomId} />],
  ...GROUPS.flat().flatMap(({ to, title, needs, list, item }) => {
    const allowed = (screen: VNode) => (may(needs) ? screen : <Empty text={reasonText("ROLE_TOO_LOW")} />);
    const routes: Route[] = [[to, () => framed(title(), allowed(list()))]];
    if (item) routes.push([`${to}/*`, (id) => framed(title(), allowed(item(id)), to)]);
    return routes;
  }),
];

function Screen({ at }: { at: string }) {
  useKeptScroll();
  return screenAt(at, ROUTES) ?? framed("TAHEET", <Empty text={common.notFound()} />);
}

function SignedIn() {
  // Asked again at each refresh, so that the controls follow a change of role.
  const asking = useFresh(async () => {
    me.value = await operators.whoAmI({});
  });
  useLayoutEffect(
    () => () => {
      me.value = undefined;
      closeDialog();
    },
    [],
  );
  if (me.value) return <Screen key={path.value} at={path.value} />;
  return (
    <Entrance>
      <Loaded from={asking}>{() => null}</Loaded>
    </Entrance>
  );
}

function Page() {
  if (path.value.startsWith("/account/return/")) return <ProviderReturn />;
  return credential.value ? <SignedIn key={credential.value} /> : <SignIn />;
}

export function App() {
  return (
    <>
      <Page />
      <OpenAct />
      <Toast />
    </>
  );
}
