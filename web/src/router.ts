import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { type Dispatch, type StateUpdater, useLayoutEffect, useState } from "preact/hooks";
import { newId } from "./api/id";

/** An address, in which `*` stands for one part, and the screen that it opens. */
export type Route = [pattern: string, screen: (part: string) => VNode];

/** What an entry of the browser's history holds. */
interface Entry {
  id: string;
  /** The entry before it is one of the game's. */
  follows: boolean;
}

/** How the screen of one entry was left. */
interface Visit {
  scrolled: number;
  kept: Map<string, unknown>;
}

const VISITS_KEPT = 50;

const visits = new Map<string, Visit>();
let entry: Entry = { id: newId(), follows: false };

export const path = signal(location.pathname);

function visit(): Visit {
  const known = visits.get(entry.id) ?? { scrolled: 0, kept: new Map() };
  visits.set(entry.id, known);
  for (const id of [...visits.keys()].slice(0, -VISITS_KEPT)) visits.delete(id);
  return known;
}

function decode(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

export function screenAt(at: string, routes: Route[]): VNode | undefined {
  for (const [pattern, screen] of routes) {
    const match = at.match(`^${pattern.replace("*", "([^/]+)")}/?$`);
    if (match) return screen(decode(match[1] ?? ""));
  }
  return undefined;
}

export function go(to: string, { replace = false } = {}): void {
  visit().scrolled = scrollY;
  const stays = replace || to === location.pathname + location.search;
  entry = { id: newId(), follows: entry.follows || !stays };
  history[stays ? "replaceState" : "pushState"](entry, "", to);
  path.value = location.pathname;
  scrollTo(0, 0);
}

/** Changes the address of the screen that is open, and nothing else. */
export const rewrite = (to: string) => history.replaceState(entry, "", to);

/** Returns to the screen that led here, or goes to `otherwise` if the player came from outside the game. */
export function goBack(otherwise: string): void {
  if (entry.follows) history.back();
  else go(otherwise, { replace: true });
}

/** The address of an account screen that leads back here afterwards. */
export function andBack(to: string): string {
  const next = new URLSearchParams(location.search).get("next") ?? location.pathname + location.search;
  return `${to}?next=${encodeURIComponent(next)}`;
}

/** Like `useState`, but Back and Forward find the value as it was left. The name is unique within its screen. */
export function useKept<Value>(name: string, initial: Value): [Value, Dispatch<StateUpdater<Value>>] {
  const [{ kept }] = useState(visit);
  const [value, setValue] = useState(kept.has(name) ? (kept.get(name) as Value) : initial);
  kept.set(name, value);
  return [value, setValue];
}

/** Back must not show one player what another was looking at. */
export function forgetVisits(): void {
  for (const id of visits.keys()) if (id !== entry.id) visits.delete(id);
}

/** Scrolls a screen that has just been drawn to where it was left. */
export function useKeptScroll(): void {
  useLayoutEffect(() => {
    scrollTo(0, visit().scrolled);
  }, []);
}

/** Turns the game's own links into changes of screen, and follows the browser's back and forward buttons. */
export function followLinks(): void {
  const arrive = () => {
    entry = history.state ?? { id: newId(), follows: false };
    history.replaceState(entry, "");
    path.value = location.pathname;
  };
  history.scrollRestoration = "manual";
  arrive();
  addEventListener("popstate", () => {
    visit().scrolled = scrollY;
    arrive();
  });
  addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    const plain = event.button === 0 && !(event.metaKey || event.ctrlKey || event.shiftKey || event.altKey);
    if (!link || !plain || link.origin !== location.origin || link.target || link.download) return;
    event.preventDefault();
    if ("back" in link.dataset) goBack(link.pathname + link.search);
    else go(link.pathname + link.search);
  });
}
