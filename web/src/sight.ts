import { signal } from "@preact/signals";

/** False while the page is in a hidden tab, or the app in the background. */
export const inSight = signal(!globalThis.document?.hidden);

globalThis.document?.addEventListener("visibilitychange", () => {
  inSight.value = !document.hidden;
});
