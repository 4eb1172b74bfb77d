import { accounts } from "../api/services";
import { ended, isRegistered, keepTokens, session, signIns, startAfresh } from "../api/session";
import { Form } from "../parts/fields";
import { Empty } from "../parts/Loaded";
import { notify } from "../parts/notices";
import { Page } from "../parts/Page";
import { go } from "../router";
import { account, recover } from "../words/account";
import { deviceName } from "./device";
import { enter } from "./entering";
import { NewPassword, Password, Username } from "./fields";
import { GuestWarning } from "./GuestWarning";
import { nextPath, onward } from "./next";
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
  if (isRegistered.value) return <SignedIn title={account.signIn()} />;
  const signIn = async (field: (name: string) => string) => {
    const next = nextPath() ?? "/";
    await enter(() =>
      signIns.signIn({ username: field("username"), password: field("current-password"), deviceName: deviceName() }),
    );
    go(next, { replace: true });
  };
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
