// Whether and how this browser can put the game on the home screen.

import { computed, signal } from "@preact/signals";

interface InstallPrompt extends Event {
  prompt(): Promise<unknown>;
}

const browsersOffer = signal<InstallPrompt | undefined>(undefined);

/** An iPhone or an iPad, in a browser's tab. No other browser has this property, but for Safari on a Mac. */
export const inAppleTab = () =>
  "standalone" in navigator && navigator.standalone === false && navigator.maxTouchPoints > 0;

/** Apple's browsers have no prompt, so the player is told the steps. */
export const installable = computed(() => browsersOffer.value !== undefined || inAppleTab());

/** False if the browser has no prompt to show. */
export function promptToInstall(): boolean {
  const offer = browsersOffer.peek();
  // It works once. If the player says no, the browser makes another.
  browsersOffer.value = undefined;
  offer?.prompt().catch(() => undefined);
  return offer !== undefined;
}

export function awaitInstallOffer(): void {
  addEventListener("beforeinstallprompt", (event) => {
    // The browser's own banner would cover the hand.
    event.preventDefault();
    browsersOffer.value = event as InstallPrompt;
  });
  addEventListener("appinstalled", () => {
    browsersOffer.value = undefined;
  });
}
