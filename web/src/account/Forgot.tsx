// Two ways to a new password: a link by mail, and a recovery code.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { newId } from "../api/id";
import { session } from "../api/session";
import type { SignedIn } from "../gen/taheet/accounts/v1/accounts_pb";
import { language } from "../language/language";
import { Form, Text, VERBATIM } from "../parts/fields";
import { Loaded } from "../parts/Loaded";
import { notify } from "../parts/notices";
import { Page } from "../parts/Page";
import { go } from "../router";
import { recover } from "../words/account";
import { deviceName } from "./device";
import { enter } from "./entering";
import { Email, NewPassword } from "./fields";
import { GuestWarning } from "./GuestWarning";
import { nextPath, onward } from "./next";
import { recovery, useSignInOptions } from "./services";

function AskForMail() {
  const [asked, setAsked] = useState<{ email: string; sent: boolean }>();
  const ask = async (email: string) => {
    await recovery.requestPasswordReset({ email, language: language.peek() });
    setAsked({ email, sent: true });
  };
  return (
    <section class="panel stack">
      <h2>{recover.byMail()}</h2>
      {asked?.sent ? (
        <>
          <p role="status">{recover.maybeSent({ email: asked.email })}</p>
          <button type="button" class="button" onClick={() => setAsked({ ...asked, sent: false })}>
            {recover.askAgain()}
          </button>
        </>
      ) : (
        <Form action={recover.sendLink()} onSubmit={(field) => ask(field("email"))}>
          <Email known={asked?.email} />
        </Form>
      )}
    </section>
  );
}

export function Forgot() {
  return (
    <Page title={recover.forgot()} back={onward("/sign-in")}>
      <Loaded from={useSignInOptions()}>{({ mail }) => mail && <AskForMail />}</Loaded>
      <section class="panel stack">
        <h2>{recover.byCode()}</h2>
        <p class="muted">{recover.byCodeNote()}</p>
        <a class="button" href={onward("/account/code")}>
          {recover.useCode()}
        </a>
      </section>
      <p class="muted">{recover.neither()}</p>
    </Page>
  );
}

interface Renewal {
  newPassword: string;
  requestId: string;
  deviceName: string;
}

interface Props {
  send(renewal: Renewal, field: (name: string) => string): Promise<{ signedIn?: SignedIn }>;
  children: ComponentChildren;
}

/** Sets a password with something that works only once, and signs this browser in. */
export function NewPasswordForm({ send, children }: Props) {
  // One id for every try, so that a second one succeeds if the answer to the first was lost.
  const [requestId] = useState(newId);
  const submit = async (field: (name: string) => string) => {
    const renewal = { newPassword: field("new-password"), requestId, deviceName: deviceName() };
    await enter(async () => (await send(renewal, field)).signedIn);
    go(nextPath() ?? "/settings", { replace: true });
    notify(recover.passwordSet({ name: session.peek()?.username ?? "" }));
  };
  return (
    <div class="panel">
      <Form action={recover.setPassword()} onSubmit={submit}>
        <GuestWarning />
        {children}
        <NewPassword />
        <small>{recover.signsOthersOut()}</small>
      </Form>
    </div>
  );
}

export function RedeemCode() {
  return (
    <Page title={recover.useCode()} back={onward("/account/forgot")}>
      <NewPasswordForm send={(renewal, field) => recovery.redeemRecoveryCode({ ...renewal, code: field("code") })}>
        <Text
          label={recover.code()}
          name="code"
          dir="ltr"
          autocomplete="one-time-code"
          placeholder="XXXX-XXXX-XXXX-XXXX"
          {...VERBATIM}
        />
      </NewPasswordForm>
    </Page>
  );
}
