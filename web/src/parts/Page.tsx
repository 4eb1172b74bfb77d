import { BookOpen, History, Settings, Spade, Trophy, User, Users } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { isRegistered, playerId } from "../api/session";
import { Bulletin } from "../bulletin/Bulletin";
import { Emblem } from "../cards/CardFace";
import { InboxLink } from "../inbox/Calls";
import { whole } from "../language/format";
import { Concerns, type Place } from "../player/Concerns";
import { social, wallet } from "../player/store";
import { andBack, path } from "../router";
import { account } from "../words/account";
import { common } from "../words/common";
import { guide } from "../words/guide";
import { home, signIn } from "../words/lobby";
import { board, matches, profile, purse } from "../words/records";
import { Coin, Count } from "./figures";
import { BackLink, LanguageButton, Title } from "./heading";

const SECTIONS = [
  ["/", Spade, home.play],
  ["/friends", Users, common.friends],
  ["/leaderboard", Trophy, board.title],
  ["/matches", History, matches.title],
  ["/guide", BookOpen, guide.tab],
  ["/profile", User, profile.title],
] as const;

function WalletLink() {
  if (!playerId.value) return null;
  const coins = wallet.value?.wallet?.available;
  return (
    <a class="pill" href="/wallet">
      <Coin />
      <span class="spoken">{purse.title()}</span>
      {coins === undefined ? "…" : whole(coins)}
    </a>
  );
}

function Requests() {
  const waiting = social.value?.requestsReceived;
  if (!waiting) return null;
  return (
    <>
      <Count of={waiting} />
      <span class="spoken">{common.requests({ n: waiting })}</span>
    </>
  );
}

interface Props {
  /** Left out by a screen that sets its own. */
  title?: string;
  back?: string;
  wide?: boolean;
  /** The place that this screen shows itself, so that the bar above it need not. */
  shows?: Place;
  children: ComponentChildren;
}

/** The frame of every screen but the table. */
export function Page({ title, back, wide, shows, children }: Props) {
  const offersSignIn = !isRegistered.value && !/^\/(sign-in|account\/)/.test(path.value);
  return (
    <div class="page">
      <header class={playerId.value ? (offersSignIn ? "top full crowded" : "top full") : "top"}>
        <a class="brand" href="/" aria-label="TAHEET">
          <Emblem />
          <span>TAHEET</span>
        </a>
        <nav aria-label={common.sections()}>
          {SECTIONS.map(([to, Icon, name]) => (
            <a key={to} class="counted" href={to} aria-current={path.value === to ? "page" : undefined}>
              <Icon />
              {name()}
              {to === "/friends" && <Requests />}
            </a>
          ))}
        </nav>
        <WalletLink />
        {offersSignIn && (
          <a class="pill gilt" href={andBack("/sign-in")}>
            {signIn.short()}
          </a>
        )}
        <LanguageButton />
        <InboxLink />
        <a class="icon" href="/settings" aria-label={account.settings()}>
          <Settings />
        </a>
      </header>
      <Concerns except={shows} />
      <main class={wide ? "stack wide" : "stack"}>
        <Bulletin />
        {title && (
          <div class="heading">
            {back && <BackLink to={back} />}
            <Title text={title} />
          </div>
        )}
        {children}
      </main>
    </div>
  );
}
