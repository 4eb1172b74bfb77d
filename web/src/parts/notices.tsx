import { signal } from "@preact/signals";
import { ServerOff, WifiOff } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import type { Outage } from "../api/outage";
import { CardText } from "../cards/CardText";
import { common } from "../words/common";
import { explain, outages } from "../words/reasons";

const toast = signal<string | undefined>(undefined);
let timer: ReturnType<typeof setTimeout> | undefined;

export function notify(text: string | undefined): void {
  toast.value = text;
  clearTimeout(timer);
  if (text) timer = setTimeout(() => notify(undefined), 2500 + text.length * 40);
}

export const complain = (error: unknown) => notify(explain(error));

export function Toast() {
  return (
    <div class="toasts" role="alert">
      {toast.value && (
        <p class="toast" key={toast.value}>
          <CardText text={toast.value} />
        </p>
      )}
    </div>
  );
}

/** Says why the server is not heard, if that is known, and then `text`. */
export function Reconnecting({ outage, text = common.reconnecting() }: { outage?: Outage; text?: string }) {
  return (
    <p class="reconnecting" role="alert">
      {outage === "server" || outage === "unreachable" ? <ServerOff /> : <WifiOff />}
      {outage ? `${outages[outage]()} ${text}` : text}
    </p>
  );
}

/** Runs what a tap asks for, one at a time, and tells the player if it fails. */
export function useAction(failed: (error: unknown) => void = complain) {
  const [busy, setBusy] = useState(false);
  // A second tap can come before the screen is drawn again.
  const running = useRef(false);
  const run = (action: () => Promise<unknown>) => {
    if (running.current) return;
    running.current = true;
    setBusy(true);
    action()
      .catch(failed)
      .finally(() => {
        running.current = false;
        setBusy(false);
      });
  };
  return [busy, run] as const;
}

export async function shareLink(path: string): Promise<void> {
  const url = location.origin + path;
  if (navigator.share && matchMedia("(pointer: coarse)").matches) {
    // It rejects when the player closes the sheet, which needs no answer.
    return navigator.share({ title: "TAHEET", url }).catch(() => undefined);
  }
  return copyText(url, common.copied());
}

export async function copyText(text: string, confirmation: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    notify(confirmation);
  } catch {
    // Browsers keep the clipboard from pages that are not on HTTPS.
    prompt(common.copyThis(), text);
  }
}
