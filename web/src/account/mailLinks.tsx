// The pages that a mail's links open. The token is in the fragment, which no server or proxy logs.

import { useEffect, useState } from "preact/hooks";
import { useLoad } from "../api/hooks";
import { refusedWith } from "../api/refusal";
import { isRegistered } from "../api/session";
import { Empty, Loaded } from "../parts/Loaded";
import { Page } from "../parts/Page";
import { account, recover } from "../words/account";
import { explain } from "../words/reasons";
import { NewPasswordForm } from "./Forgot";
import { KnownUsername } from "./fields";
import { recovery, refreshMe } from "./services";

/** A second link opened in the same tab changes only the fragment, and loads no page. */
function useToken(): string {
  const [link, setLink] = useState(location.hash);
  useEffect(() => {
    const read = () => setLink(location.hash);
    addEventListener("hashchange", read);
    return () => removeEventListener("hashchange", read);
  }, []);
  return new URLSearchParams(link.slice(1)).get("token") ?? "";
}

export function VerifyEmail() {
  const token = useToken();
  const verifying = useLoad(async () => {
    const { email } = await recovery.verifyEmail({ token });
    await refreshMe();
    return email;
  }, token);
  const wayOn = (
    <a class="button" href={isRegistered.value ? "/settings" : "/sign-in?next=/settings"}>
      {isRegistered.value ? account.settings() : account.signIn()}
    </a>
  );
  return (
    <Page title={recover.email()}>
      {refusedWith(verifying.error, "MAIL_LINK_INVALID", "EMAIL_TAKEN") ? (
        <Empty text={explain(verifying.error)}>{wayOn}</Empty>
      ) : (
        <Loaded from={verifying}>{(email) => <Empty text={recover.verified({ email })}>{wayOn}</Empty>}</Loaded>
      )}
    </Page>
  );
}

export function ResetPassword() {
  const token = useToken();
  const checked = useLoad((signal) => recovery.checkPasswordReset({ token }, { signal }), token);
  return (
    <Page title={recover.choosePassword()} back="/account/forgot">
      {refusedWith(checked.error, "MAIL_LINK_INVALID") ? (
        <Empty text={explain(checked.error)}>
          <a class="button" href="/account/forgot">
            {recover.askAgain()}
          </a>
        </Empty>
      ) : (
        <Loaded from={checked}>
          {({ username }) => (
            <NewPasswordForm send={(renewal) => recovery.resetPassword({ ...renewal, token })}>
              <p>{recover.forUsername({ name: username })}</p>
              <KnownUsername username={username} />
            </NewPasswordForm>
          )}
        </Loaded>
      )}
    </Page>
  );
}
