import { useState } from "preact/hooks";
import { type Ban, banOf } from "../api/ban";
import { accounts } from "../api/services";
import { ended, isRegistered, keepTokens, session, signIns, startAfresh } from "../api/session";
import { Form } from "../parts/fields";
import { Empty } from "../parts/Loaded";
import { notify } from "../parts/notices";
import { Page } from "../parts/Page";
import { SignedOut } from "../player/SignedOut";
import { go } from "../router";
import { account, recover } from "../words/account";
import { sanctions } from "../words/conduct";
import { Banned } from "./Banned";
import { deviceName } from "./device";
import { enter } from "./entering";
import { NewPassword, Password, Username } from "./fields";
import { GuestWarning } from "./GuestWarning";
import { nextPath, onward } from "./next";
import type { Proof } from "./ownData";
import { ProviderButtons } from "./ProviderButtons";

function SignedIn({ title }: { title: string }) {
  return (
    <Page title={title} back="/">
      <Empty text={account.signedInAs({ name: session.value?.username || (session.value?.name ?? "") })}>
        <a class="button" href={nextPath() ?? "/"}>
          {account.goOn()}
        </a>
      </Empty>
    </Page>
  );
}

export function SignIn() {
  const [refused, setRefused] = useState<{ ban: Ban; proof: Proof }>();
  const signIn = async (field: (name: string) => string) => {
    const next = nextPath() ?? "/";
    const proof = { username: field("username"), password: field("current-password") };
    try {
      await enter(() => signIns.signIn({ ...proof, deviceName: deviceName() }));
      go(next, { replace: true });
    } catch (error) {
      const ban = banOf(error);
      if (!ban) throw error;
      setRefused({ ban, proof });
    }
  };
  if (isRegistered.value) return <SignedIn title={account.signIn()} />;
  if (refused) {
    return (
      <Banned {...refused} name={refused.proof.username} onErased={() => go("/", { replace: true })}>
        <button type="button" class="button" onClick={() => setRefused(undefined)}>
          {sanctions.otherAccount()}
        </button>
      </Banned>
    );
  }
  return (
    <Page title={account.signIn()} back="/">
      <div class="panel stack">
        <Form action={account.signIn()} onSubmit={signIn}>
          <GuestWarning />
          <Username known={ended.value?.username} />
          <Password />
        </Form>
        <a class="link" href={onward("/account/forgot")}>
          {recover.forgot()}
        </a>
        <ProviderButtons />
      </div>
      <p class="centred muted">
        {account.noAccount()}{" "}
        <a class="link" href={onward("/register")}>
          {account.register()}
        </a>
      </p>
    </Page>
  );
}

export function Register() {
  // A new guest would take the place of the token that brings the banned player back.
  if (ended.value?.banned) return <SignedOut who={ended.value} />;
  if (session.value?.username) return <SignedIn title={account.register()} />;
  const title = isRegistered.value ? account.addPassword() : account.register();
  const register = async (field: (name: string) => string) => {
    const next = nextPath() ?? "/settings";
    startAfresh();
    keepTokens(await accounts.register({ username: field("username"), password: field("new-password") }));
    go(next, { replace: true });
    notify(account.registered());
  };
  return (
    <Page title={title} back="/">
      <div class="panel stack">
        <Form action={title} onSubmit={register}>
          <p class="muted">{session.value ? account.keepsEverything() : account.whyRegister()}</p>
          <Username />
          <NewPassword />
        </Form>
        {!isRegistered.value && <ProviderButtons />}
      </div>
      {!isRegistered.value && (
        <p class="centred muted">
          {account.haveAccount()}{" "}
          <a class="link" href={onward("/sign-in")}>
            {account.signIn()}
          </a>
        </p>
      )}
    </Page>
  );
}
