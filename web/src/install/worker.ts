// The page's side of the service worker. Browsers give one only to pages on HTTPS or on this machine.

import { signal } from "@preact/signals";
import { go } from "../router";

// An installed app is seldom loaded afresh, so it looks for a release when it comes back into sight.
const LOOK_EVERY_MS = 10 * 60_000;

/** The server has another build than this page's. */
export const updateReady = signal(false);

/** What the worker tells a page: the script of its build, or where a notification that was tapped leads. */
type Told = { script?: string; open?: string };

/** Undefined where there can be no worker. Asking again also repeats an installation that failed. */
export const registration = async (): Promise<ServiceWorkerRegistration | undefined> =>
  import.meta.env.PROD ? navigator.serviceWorker?.register("/sw.js") : undefined;

export function startWorker(): void {
  navigator.serviceWorker?.addEventListener("message", ({ data: { script, open } }: MessageEvent<Told>) => {
    if (script) updateReady.value = script !== new URL(import.meta.url).pathname;
    if (open) go(open);
  });
  let lookedAt = Date.now();
  const look = () => {
    if (document.hidden || Date.now() - lookedAt < LOOK_EVERY_MS) return;
    lookedAt = Date.now();
    registration()
      .then((known) => known?.update())
      .catch(() => undefined);
  };
  document.addEventListener("visibilitychange", look);
  setInterval(look, LOOK_EVERY_MS);
  // The game works without it, and the first screen has the network first.
  const start = () => registration().catch(() => undefined);
  if (document.readyState === "complete") void start();
  else addEventListener("load", start);
}
