// Every change goes this way: a button for those whose role allows it, then a dialog that asks why.

import { ConnectError } from "@connectrpc/connect";
import { signal } from "@preact/signals";
import { type Ban, TriangleAlert } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { newId } from "../../src/api/id";
import { isPassing, refusalOf } from "../../src/api/refusal";
import { Dialog } from "../../src/parts/Dialog";
import { Text } from "../../src/parts/fields";
import { notify, useAction } from "../../src/parts/notices";
import { path } from "../../src/router";
import { common } from "../../src/words/common";
import { explain } from "../../src/words/reasons";
import { refresh } from "../api/refresh";
import { type Call, may, methods } from "../api/services";
import { callName } from "../words/calls";
import { acting } from "../words/frame";
import { Mistyped, wholeNumber } from "./typed";

/** What the operator filled in. */
export interface Filled {
  reason: string;
  /** The same for every try from one dialog, so that the server does the thing once. */
  id: string;
  text(name: string): string;
  whole(name: string, least?: number, most?: number): number;
  /** In Unix milliseconds; 0 if the field is empty. */
  time(name: string): bigint;
}

interface Order {
  call: Call;
  /** By default, the call's own name. */
  label?: string;
  /** Whom or what it is done to. */
  subject?: string;
  /** What will happen. */
  means?: string;
  danger?: boolean;
  /** The player reads the reason, which may be this long. */
  toldUpTo?: number;
  /** May return what to tell the operator. */
  send(filled: Filled): Promise<unknown>;
  children?: ComponentChildren;
}

const LONGEST_REASON = 500;

const asked = signal<(Order & { label: string; id: string }) | undefined>(undefined);

export function closeDialog(): void {
  asked.value = undefined;
}
path.subscribe(closeDialog);

export function Act({ icon: Icon, primary, ...order }: Order & { icon?: typeof Ban; primary?: boolean }) {
  if (!may(order.call)) return null;
  const label = order.label ?? callName(methods.get(order.call)?.name ?? "");
  const ask = () => {
    asked.value = { ...order, label, id: newId() };
  };
  return (
    <button type="button" class={`button small ${primary ? "primary" : order.danger ? "danger" : ""}`} onClick={ask}>
      {Icon && <Icon />}
      {label}
    </button>
  );
}

function read(form: HTMLFormElement, id: string): Filled {
  const data = new FormData(form);
  const text = (name: string) =>
    String(data.get(name) ?? "")
      .replace(/\s+/g, " ")
      .trim();
  if (!text("reason")) throw new Mistyped("reason", acting.needsReason());
  return {
    id,
    reason: text("reason"),
    text,
    whole(name, least = 0, most = 1_000_000_000) {
      const value = wholeNumber(text(name));
      if (value === undefined || value < least || value > most)
        throw new Mistyped(name, acting.needsWhole({ least, most }));
      return value;
    },
    time: (name) => BigInt(text(name) ? new Date(text(name)).getTime() : 0),
  };
}

/** Words a failure, and puts the focus on the field at fault. */
function problemWith(error: unknown, form: HTMLFormElement): ComponentChildren {
  const { reason, metadata } = refusalOf(error);
  const name = error instanceof Mistyped ? error.field : metadata.field?.split(".").at(-1);
  const input = form.elements.namedItem(name ?? "") as HTMLInputElement | null;
  const field = input?.labels?.[0]?.querySelector("span")?.textContent;
  input?.focus();
  if (error instanceof Mistyped) return `${field}: ${error.message}`;
  if (reason === "NOT_ENOUGH_COINS") return acting.onlyAvailable({ n: Number(metadata.available) });
  if (reason === "GRANT_ID_REUSED") return acting.wentThrough();
  if (isPassing(error)) return `${explain(error)} ${acting.mayRepeat()}`;
  if (reason !== "INVALID_FIELD") return explain(error);
  return (
    <>
      {field ? acting.notAccepted({ field }) : explain(error)}{" "}
      <bdi lang="en">{ConnectError.from(error).rawMessage}</bdi>
    </>
  );
}

function Asking({ order }: { order: Order & { label: string; id: string } }) {
  const [problem, setProblem] = useState<ComponentChildren>();
  const [busy, run] = useAction();
  const close = () => {
    if (asked.peek() === order) closeDialog();
  };
  const submit = async (form: HTMLFormElement) => {
    setProblem(undefined);
    try {
      const outcome = await order.send(read(form, order.id));
      close();
      notify(typeof outcome === "string" ? outcome : acting.done({ what: order.label }));
    } catch (error) {
      setProblem(problemWith(error, form));
      if (error instanceof Mistyped) return;
    }
    // Also after a failure: the answer may be all that was lost, or another operator may have been first.
    refresh();
  };
  return (
    <Dialog title={order.label} onClose={busy ? undefined : close}>
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          const form = event.currentTarget;
          run(() => submit(form));
        }}
      >
        {order.subject && (
          <p class="subject">
            <bdi>{order.subject}</bdi>
          </p>
        )}
        {order.means && (
          <p class={order.danger ? "banner red" : "muted"}>
            {order.danger && <TriangleAlert />}
            {order.means}
          </p>
        )}
        {order.children}
        <div>
          <Text
            label={acting.reason()}
            name="reason"
            dir="auto"
            autocomplete="off"
            required
            maxLength={order.toldUpTo ?? LONGEST_REASON}
          />
          <small>{order.toldUpTo ? acting.toldAndLogged() : acting.logged()}</small>
        </div>
        {problem && (
          <p class="problem" role="alert">
            {problem}
          </p>
        )}
        <div class="buttons">
          <button type="submit" class={order.danger ? "button danger" : "button primary"} aria-busy={busy}>
            {order.label}
          </button>
          <button type="button" class="button" disabled={busy} onClick={close}>
            {common.cancel()}
          </button>
        </div>
      </form>
    </Dialog>
  );
}

/** The open dialog lives here, so that it outlasts the row whose button opened it. */
export const OpenAct = () => (asked.value ? <Asking key={asked.value.id} order={asked.value} /> : null);
