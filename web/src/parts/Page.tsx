import { ArrowLeft, BookOpen, History, Settings, Spade, Trophy, User } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { playerId } from "../api/session";
import { Emblem } from "../cards/CardFace";
import { whole } from "../language/format";
import { chosenLanguage, language } from "../language/language";
import { wallet } from "../player/store";
import { path } from "../router";
import { account } from "../words/account";
import { common } from "../words/common";
import { guide } from "../words/guide";
import { home } from "../words/lobby";
import { board, matches, profile, purse } from "../words/records";
import { Coin } from "./figures";

const SECTIONS = [
  ["/", Spade, home.play],
  ["/leaderboard", Trophy, board.title],
  ["/matches", History, matches.title],
  ["/guide", BookOpen, guide.tab],
  ["/profile", User, profile.title],
] as const;

export function LanguageButton() {
  const other = language.value === "ar" ? "en" : "ar";
  const choose = () => {
    chosenLanguage.value = other;
  };
  return (
    <button type="button" class="pill" lang={other} onClick={choose}>
      {other === "ar" ? "عربي" : "English"}
    </button>
  );
}

export function BackLink({ to }: { to: string }) {
  return (
    <a class="icon" href={to} aria-label={common.back()}>
      <ArrowLeft class="with-text" />
    </a>
  );
}

/** A screen's heading. It names the tab, and takes the focus so that a screen reader says where the player is. */
export function Title({ text }: { text: string }) {
  const ref = useRef<HTMLHeadingElement>(null);
  useEffect(() => ref.current?.focus({ preventScroll: true }), []);
  useEffect(() => {
    document.title = text === "TAHEET" ? text : `${text} · TAHEET`;
  }, [text]);
  return (
    <h1 ref={ref} tabIndex={-1}>
      <bdi>{text}</bdi>
    </h1>
  );
}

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

interface Props {
  /** Left out by a screen that sets its own. */
  title?: string;
  back?: string;
  wide?: boolean;
  children: ComponentChildren;
}

/** The frame of every screen but the table. */
export function Page({ title, back, wide, children }: Props) {
  return (
    <div class="page">
      <header class="top">
        <a class="brand" href="/">
          <Emblem />
          <span>TAHEET</span>
        </a>
        <nav aria-label={common.sections()}>
          {SECTIONS.map(([to, Icon, name]) => (
            <a key={to} href={to} aria-current={path.value === to ? "page" : undefined}>
              <Icon />
              {name()}
            </a>
          ))}
        </nav>
        <WalletLink />
        <LanguageButton />
        <a class="icon" href="/settings" aria-label={account.settings()}>
          <Settings />
        </a>
      </header>
      <main class={wide ? "stack wide" : "stack"}>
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
