import type { Interceptor } from "@connectrpc/connect";
import { computed, signal } from "@preact/signals";
import { refusalOf } from "./refusal";

/** The release that this client belongs to. A test holds it to the project's. */
export const VERSION = "0.2.0";

/** The oldest client that may start a match; empty if any will do. */
export const minimumVersion = signal("");

export function isOlder(version: string, than: string): boolean {
  const [ours, theirs] = [version, than].map((text) =>
    text
      .replace(/[-+].*/, "")
      .split(".")
      .map(Number),
  );
  const gaps = [0, 1, 2, 3].map((part) => (ours?.[part] ?? 0) - (theirs?.[part] ?? 0));
  return (gaps.find(Boolean) ?? 0) < 0;
}

export const outdated = computed(() => isOlder(VERSION, minimumVersion.value));

/** Names this client's version on each call, and notes a refusal of it. */
export const versioned: Interceptor = (next) => async (request) => {
  request.header.set("x-taheet-client-version", VERSION);
  try {
    return await next(request);
  } catch (error) {
    const { reason, metadata } = refusalOf(error);
    if (reason === "CLIENT_TOO_OLD") minimumVersion.value = metadata.minimum_version ?? "";
    throw error;
  }
};
