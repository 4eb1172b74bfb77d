import { locale } from "./language";

/** Keeps a name's own direction from reordering the sentence around it. */
export const isolate = (text: string) => `\u2068${text}\u2069`;
/** Keeps `A♠`, `+40` or `0:15` in that order inside right-to-left text. */
export const leftToRight = (text: string) => `\u2066${text}\u2069`;

const grouped = new Intl.NumberFormat("en");

export const whole = (value: number | bigint) => grouped.format(typeof value === "number" ? Math.round(value) : value);

export function signed(value: number | bigint): string {
  const rounded = Math.round(Number(value));
  return leftToRight(`${rounded > 0 ? "+" : rounded < 0 ? "−" : ""}${whole(Math.abs(rounded))}`);
}

/** Tells apart two players of one name. */
export const playerTag = (playerId: string) => leftToRight(`#${playerId.slice(0, 6)}`);

export const percent = (share: number) => leftToRight(`${Math.round(share * 100)}%`);

export function clock(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const two = (value: number) => String(value).padStart(2, "0");
  const minutes = Math.floor(seconds / 60);
  const head = minutes >= 60 ? `${Math.floor(minutes / 60)}:${two(minutes % 60)}` : String(minutes);
  return leftToRight(`${head}:${two(seconds % 60)}`);
}

/** Time that is left. It rounds up, so that it shows 0:00 only when the time has come. */
export const countdown = (ms: number) => clock(Math.ceil(ms / 1000) * 1000);

export const day = (atMs: number | bigint) =>
  new Intl.DateTimeFormat(locale.value, { day: "numeric", month: "long", year: "numeric" }).format(Number(atMs));

export const moment = (atMs: number | bigint) =>
  new Intl.DateTimeFormat(locale.value, { day: "numeric", month: "short", hour: "numeric", minute: "2-digit" }).format(
    Number(atMs),
  );

export const dayAndTime = (atMs: number | bigint) =>
  new Intl.DateTimeFormat(locale.value, { dateStyle: "long", timeStyle: "short" }).format(Number(atMs));

/** A moment on this device's clock, as a `datetime-local` field takes it. */
export const localInput = (atMs: number) =>
  new Date(atMs - new Date(atMs).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
