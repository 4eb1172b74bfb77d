import { signal } from "@preact/signals";
import type { VNode } from "preact";

/** An address, in which `*` stands for one part, and the screen that it opens. */
export type Route = [pattern: string, screen: (part: string) => VNode];

export const path = signal(location.pathname);

export function go(to: string, { replace = false } = {}): void {
  history[replace ? "replaceState" : "pushState"](null, "", to);
  path.value = location.pathname;
  scrollTo(0, 0);
}

/** Turns the game's own links into changes of screen, and follows the browser's back and forward buttons. */
export function followLinks(): void {
  addEventListener("popstate", () => {
    path.value = location.pathname;
  });
  addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    const plain = event.button === 0 && !(event.metaKey || event.ctrlKey || event.shiftKey || event.altKey);
    if (!link || !plain || link.origin !== location.origin || link.target || link.download) return;
    event.preventDefault();
    go(link.pathname + link.search);
  });
}

/** The address of an account screen that leads back here afterwards. */
export const andBack = (to: string) => `${to}?next=${encodeURIComponent(path.value + location.search)}`;
