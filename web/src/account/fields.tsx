// Password managers go by the `autocomplete` of real inputs in a real form, and file a password under its username.

import { useEffect, useId, useRef, useState } from "preact/hooks";
import { session } from "../api/session";
import { Text, VERBATIM } from "../parts/fields";
import { account, recover } from "../words/account";

const SHORTEST_PASSWORD = 8;

export const Username = ({ known }: { known?: string }) => (
  <Text
    label={account.username()}
    name="username"
    dir="auto"
    autocomplete="username"
    defaultValue={known}
    {...VERBATIM}
  />
);

export const KnownUsername = ({ username = session.value?.username }: { username?: string }) => (
  <input hidden readOnly name="username" autocomplete="username" value={username} />
);

/** Not `type="email"`, which refuses Arabic addresses and what a paste brings along; the server judges those. */
export const Email = ({ known }: { known?: string }) => (
  <Text
    label={recover.email()}
    name="email"
    dir="ltr"
    inputMode="email"
    autocomplete="email"
    defaultValue={known}
    {...VERBATIM}
  />
);

function Secret({ label, kind }: { label: string; kind: "current-password" | "new-password" }) {
  const id = useId();
  const ref = useRef<HTMLInputElement>(null);
  const [shown, setShown] = useState(false);
  useEffect(() => {
    // Hidden again as it is sent, so that the browser keeps it as a password and not as text to suggest.
    const hide = () => setShown(false);
    const form = ref.current?.form;
    form?.addEventListener("submit", hide);
    return () => form?.removeEventListener("submit", hide);
  }, []);
  return (
    <div class="text">
      <span>
        <label for={id}>{label}</label>
      </span>
      <div class="secret">
        <input
          ref={ref}
          id={id}
          name={kind}
          type={(shown ? "text" : "password") as "password"}
          dir="ltr"
          autocomplete={kind}
          minLength={kind === "new-password" ? SHORTEST_PASSWORD : undefined}
          {...VERBATIM}
        />
        <button type="button" class="button" aria-controls={id} onClick={() => setShown(!shown)}>
          {shown ? account.hide() : account.show()}
        </button>
      </div>
    </div>
  );
}

export const Password = ({ label = account.password() }) => <Secret label={label} kind="current-password" />;
export const NewPassword = () => <Secret label={account.newPassword()} kind="new-password" />;

/** Stands where the password would, so that an account with none is not deleted by one tap. */
export const Erasing = () => (
  <label class="switch">
    <span>{account.understood()}</span>
    <input type="checkbox" required />
  </label>
);

/** Asks a signed-in player for their password, if they have one. */
export function OwnPassword({ label }: { label?: string }) {
  if (!session.value?.username) return null;
  return (
    <>
      <KnownUsername />
      <Password label={label} />
      <a class="link" href="/account/forgot">
        {recover.forgot()}
      </a>
    </>
  );
}
