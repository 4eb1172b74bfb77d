import type { ComponentChildren } from "preact";
import { useLoad } from "../../src/api/hooks";
import { Text, VERBATIM } from "../../src/parts/fields";
import { LanguageButton, Title } from "../../src/parts/heading";
import { Empty, Spinner } from "../../src/parts/Loaded";
import { useAction } from "../../src/parts/notices";
import { go } from "../../src/router";
import { stored } from "../../src/stored";
import { account, linking } from "../../src/words/account";
import { explain, reasonText } from "../../src/words/reasons";
import { rejected, signIn } from "../api/credential";
import { signIns } from "../api/services";
import { Brand } from "../Frame";
import { frame } from "../words/frame";

/** A visit to a provider takes the browser away, so what is needed to finish it is stored. */
const visit = stored<{ secret: string; next: string } | null>("operator-visit", null);

export function Entrance({ children }: { children: ComponentChildren }) {
  return (
    <main class="entrance stack">
      <div class="heading">
        <Brand />
        <LanguageButton />
      </div>
      <div class="panel stack">{children}</div>
    </main>
  );
}

export function SignIn() {
  const providers = useLoad(() => signIns.listOperatorProviders({})).data?.providers ?? [];
  const [busy, run] = useAction();
  const depart = async (providerId: string) => {
    const started = (await signIns.startOperatorSignIn({ providerId })).visit;
    if (!started) return;
    visit.value = { secret: started.secret, next: location.pathname + location.search };
    location.assign(started.url);
  };
  return (
    <Entrance>
      <Title text={account.signIn()} />
      {rejected.value && (
        <p class="problem" role="alert">
          {frame.rejected()}
        </p>
      )}
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          signIn(String(new FormData(event.currentTarget).get("token")));
        }}
      >
        <Text
          label={frame.token()}
          name="token"
          type="password"
          dir="ltr"
          autocomplete="current-password"
          {...VERBATIM}
        />
        <button type="submit" class="button primary">
          {account.signIn()}
        </button>
      </form>
      {providers.map(({ providerId, name }) => (
        <button
          type="button"
          key={providerId}
          class="button"
          aria-busy={busy}
          onClick={() => run(() => depart(providerId))}
        >
          {linking.continueWith({ provider: name })}
        </button>
      ))}
      <small>{frame.whereFrom({ command: "taheet admin console" })}</small>
    </Entrance>
  );
}

/** Where a provider sends the browser back to. */
export function ProviderReturn() {
  const { data: problem, error } = useLoad(async () => {
    const begun = visit.peek();
    visit.value = null;
    if (!begun) return "PROVIDER_VISIT_INVALID";
    signIn((await signIns.finishOperatorSignIn({ secret: begun.secret, returnUrl: location.href })).credential);
    go(begun.next, { replace: true });
    return undefined;
  });
  if (!problem && error === undefined) return <Spinner />;
  return (
    <Entrance>
      <Title text={account.signIn()} />
      <Empty text={problem ? reasonText(problem) : explain(error)}>
        <a class="button" href="/">
          {account.signIn()}
        </a>
      </Empty>
    </Entrance>
  );
}
