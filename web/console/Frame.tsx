import { LogOut, Menu, RefreshCw, type User, Wrench } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Emblem } from "../src/cards/CardFace";
import { Dialog } from "../src/parts/Dialog";
import { BackLink, LanguageButton, Title } from "../src/parts/heading";
import { go, path } from "../src/router";
import { account } from "../src/words/account";
import { common } from "../src/words/common";
import { credential } from "./api/credential";
import { refresh, useFresh } from "./api/refresh";
import { type Call, matchmaking, may, me, signIns, support } from "./api/services";
import { SearchBox } from "./parts/inputs";
import { sought } from "./screens/Search";
import { frame, roles } from "./words/frame";
import { players } from "./words/players";
import { settings } from "./words/service";

export interface Section {
  to: string;
  title(): string;
  icon: typeof User;
  /** The read without which it would be empty. */
  needs: Call;
}

function signOut(): void {
  // The browser forgets it even if the server cannot be told.
  signIns.signOutOperator({ credential: credential.peek() ?? "" }).catch(() => undefined);
  credential.value = null;
}

export function Brand() {
  return (
    <div class="brand">
      <Emblem />
      <span>TAHEET</span>
      <small>{frame.console()}</small>
    </div>
  );
}

function Sections({ groups }: { groups: Section[][] }) {
  const here = `/${path.value.split("/")[1]}`;
  return (
    <>
      <nav class="sections" aria-label={common.sections()}>
        {groups.map((group) => (
          <div>
            {group
              .filter(({ needs }) => may(needs))
              .map(({ to, title, icon: Icon }) => (
                <a key={to} href={to} aria-current={here === to ? "page" : undefined}>
                  <Icon />
                  {title()}
                </a>
              ))}
          </div>
        ))}
      </nav>
      <div class="operator">
        <span class="lines">
          <bdi class="name">{me.value?.shared ? frame.sharedToken() : me.value?.name}</bdi>
          <small>{me.value && roles[me.value.role]?.()}</small>
        </span>
        <button type="button" class="icon" aria-label={account.signOut()} title={account.signOut()} onClick={signOut}>
          <LogOut class="with-text" />
        </button>
      </div>
    </>
  );
}

function MaintenanceBanner() {
  if (!useFresh(() => matchmaking.getMaintenanceMode({})).data?.maintenance) return null;
  return (
    <a class="banner" href="/settings">
      <Wrench />
      {settings.maintenanceBanner()}
    </a>
  );
}

interface Props {
  groups: Section[][];
  title: string;
  back?: string;
  children: ComponentChildren;
}

export function Frame({ groups, title, back, children }: Props) {
  const [menu, setMenu] = useState(false);
  const search = (text: string) => {
    sought.value = text;
    go("/players");
  };
  return (
    <div class="console">
      <aside>
        <Brand />
        <Sections groups={groups} />
      </aside>
      <main class="stack">
        <div class="masthead">
          <button type="button" class="icon menu" aria-label={common.sections()} onClick={() => setMenu(true)}>
            <Menu />
          </button>
          {back && <BackLink to={back} />}
          <Title text={title} />
          {may(support.searchPlayers) && (
            <SearchBox
              label={players.searchBy()}
              action={players.search()}
              initial={path.value === "/players" ? sought.value : ""}
              onSearch={search}
            />
          )}
          <button type="button" class="icon" aria-label={frame.refresh()} title={frame.refresh()} onClick={refresh}>
            <RefreshCw />
          </button>
          <LanguageButton />
        </div>
        <MaintenanceBanner />
        {children}
      </main>
      {menu && (
        <Dialog title={frame.console()} onClose={() => setMenu(false)}>
          <Sections groups={groups} />
        </Dialog>
      )}
    </div>
  );
}
