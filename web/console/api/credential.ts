import type { Interceptor } from "@connectrpc/connect";
import { batch, signal } from "@preact/signals";
import { refusedWith } from "../../src/api/refusal";
import { stored } from "../../src/stored";

/** A personal token, the shared one, or what signing in at a provider gave. */
export const credential = stored<string | null>("operator", null);
/** The server did not accept the last one. */
export const rejected = signal(false);

/** Takes a token as it is pasted: with spaces or invisible marks, in quotes, or inside its sign-in link. */
export function signIn(pasted: string): void {
  const token = pasted.replace(/^.*#token=/s, "").replace(/[^!-~]|["']/g, "");
  batch(() => {
    rejected.value = !token;
    credential.value = token || null;
  });
}

/** `taheet admin console` prints a link with the token in its fragment, which must not stay in the address. */
export function takeTokenFromAddress(): void {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return;
  history.replaceState(history.state, "", location.pathname + location.search);
  signIn(token);
}

export const asOperator: Interceptor = (next) => async (request) => {
  const sent = credential.peek();
  request.header.set("x-taheet-operator", sent ?? "");
  try {
    return await next(request);
  } catch (error) {
    if (refusedWith(error, "OPERATOR_ONLY") && sent && sent === credential.peek()) {
      rejected.value = true;
      credential.value = null;
    }
    throw error;
  }
};
