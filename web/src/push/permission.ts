import { signal } from "@preact/signals";
import { complain, notify } from "../parts/notices";
import { pushKinds, push as words } from "../words/push";
import { pushSupported, takeKinds } from "./subscription";

export const blocked = signal(pushSupported() && Notification.permission === "denied");

export const pushFailed = (error: unknown) =>
  error instanceof DOMException ? notify(words.failed()) : complain(error);

/** Call it straight from a tap, or browsers will not ask. It says whether the player allowed it. */
export async function turnPushOn(): Promise<boolean> {
  const permission = await Notification.requestPermission();
  blocked.value = permission === "denied";
  if (blocked.peek()) notify(words.blocked());
  if (permission === "granted") await takeKinds(pushKinds.map(([kind]) => kind));
  return permission === "granted";
}
