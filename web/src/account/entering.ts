// The two ways in which this browser changes hands.

import { isRegistered, keepTokens, session, signIns, type Tokens } from "../api/session";
import { withoutEvents } from "../player/feed";
import { go } from "../router";

/** Signs this browser in with what `call` gives. */
export function enter(call: () => Promise<Tokens | undefined>): Promise<void> {
  return withoutEvents(async () => {
    const replaced = isRegistered.peek() ? session.peek()?.refreshToken : undefined;
    const tokens = await call();
    if (!tokens) return;
    keepTokens(tokens);
    // Otherwise the sign-in that this one replaces would stay in its player's list of devices.
    if (replaced && replaced !== session.peek()?.refreshToken) {
      signIns.signOut({ refreshToken: replaced }).catch(() => undefined);
    }
  });
}

/** Forgets the player once `call` has ended their sign-in. */
export function leave(call: () => Promise<unknown>): Promise<void> {
  return withoutEvents(async () => {
    await call();
    go("/", { replace: true });
    session.value = null;
  });
}

export const signOut = () => leave(() => signIns.signOut({ refreshToken: session.peek()?.refreshToken }));
