import { session } from "../api/session";
import { useAction } from "../parts/notices";
import { linking } from "../words/account";
import { nextPath } from "./next";
import { useSignInOptions } from "./services";
import { link, signInWith } from "./visit";

/** For a visitor or a guest. A guest links, and so keeps everything, unless the provider's account has a player. */
export function ProviderButtons() {
  const offered = useSignInOptions().data?.providers;
  const [busy, run] = useAction();
  if (!offered?.length) return null;
  const start = (providerId: string) => run(() => (session.peek() ? link : signInWith)(providerId, nextPath() ?? "/"));
  return (
    <>
      <p class="or">{linking.or()}</p>
      {offered.map(({ providerId, name }) => (
        <button type="button" key={providerId} class="button" aria-busy={busy} onClick={() => start(providerId)}>
          {linking.continueWith({ provider: name })}
        </button>
      ))}
    </>
  );
}
