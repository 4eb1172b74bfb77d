// The things that a signed-in player can do to their account, each a short form in a dialog.

import type { ComponentChildren } from "preact";
import { accounts } from "../api/services";
import { keepTokens, session } from "../api/session";
import type { Provider } from "../gen/taheet/accounts/v1/accounts_pb";
import { language } from "../language/language";
import { Dialog } from "../parts/Dialog";
import { Form } from "../parts/fields";
import { notify } from "../parts/notices";
import { withoutEvents } from "../player/feed";
import { account, codes, linking, recover } from "../words/account";
import { privacy } from "../words/conduct";
import * as entering from "./entering";
import { Email, Erasing, NewPassword, OwnPassword } from "./fields";
import { downloadOwnData } from "./ownData";
import { ownProviders, ownRecovery, refreshMe } from "./services";
import { link } from "./visit";

export interface Errand {
  title(): string;
  danger?: boolean;
  fields(): ComponentChildren;
  run(field: (name: string) => string): Promise<unknown>;
}

export function ErrandDialog({ errand, onClose }: { errand: Errand; onClose(): void }) {
  return (
    <Dialog title={errand.title()} onClose={onClose}>
      <Form
        action={errand.title()}
        tone={errand.danger ? "danger" : "primary"}
        onSubmit={(field) => errand.run(field).then(onClose)}
      >
        {errand.fields()}
      </Form>
    </Dialog>
  );
}

export const changePassword: Errand = {
  title: account.changePassword,
  fields: () => [<OwnPassword label={account.currentPassword()} />, <NewPassword />],
  async run(field) {
    const request = { currentPassword: field("current-password"), newPassword: field("new-password") };
    await withoutEvents(async () => keepTokens(await accounts.changePassword(request)));
    notify(account.passwordChanged());
  },
};

export const setEmail = (known: string): Errand => ({
  title: recover.sendLink,
  fields: () => [<p class="muted">{recover.whyEmail()}</p>, <Email known={known} />, <OwnPassword />],
  async run(field) {
    const request = { email: field("email"), password: field("current-password"), language: language.peek() };
    await ownRecovery.setEmail(request);
    await refreshMe();
  },
});

export const removeEmail: Errand = {
  title: recover.removeEmail,
  danger: true,
  fields: () => [<p>{recover.removeEmailWarning()}</p>, <OwnPassword />],
  run: (field) => ownRecovery.removeEmail({ password: field("current-password") }).then(refreshMe),
};

export const makeCodes = (replacing: boolean, show: (codes: string[]) => void): Errand => ({
  title: codes.make,
  fields: () => [
    <p class="muted">{codes.why()}</p>,
    replacing && <p class="warning">{codes.replaces()}</p>,
    <OwnPassword />,
  ],
  async run(field) {
    show((await ownRecovery.createRecoveryCodes({ password: field("current-password") })).codes);
    void refreshMe();
  },
});

type Named = Pick<Provider, "providerId" | "name">;

export const linkProvider = ({ providerId, name: provider }: Named): Errand => ({
  title: () => linking.link({ provider }),
  fields: () => [<p class="muted">{linking.why({ provider })}</p>, <OwnPassword />],
  run: (field) => link(providerId, "/settings", field("current-password")),
});

export const unlinkProvider = ({ providerId, name: provider }: Named): Errand => ({
  title: () => linking.unlink({ provider }),
  danger: true,
  fields: () => [<p>{linking.unlinkWarning({ provider })}</p>, <OwnPassword />],
  run: (field) => ownProviders.unlinkProvider({ providerId, password: field("current-password") }).then(refreshMe),
});

export const signOut = (unprotected: boolean): Errand => ({
  title: account.signOut,
  fields: () => [
    <p>{account.signedInAs({ name: session.value?.username || (session.value?.name ?? "") })}</p>,
    unprotected && <p class="warning">{recover.unprotected()}</p>,
  ],
  run: entering.signOut,
});

export const signOutEverywhere: Errand = {
  title: account.signOutEverywhere,
  danger: true,
  fields: () => <p>{account.signOutWarning()}</p>,
  run: () => entering.leave(() => accounts.signOutEverywhere({})),
};

export const downloadData: Errand = {
  title: privacy.download,
  fields: () => <p>{privacy.contents()}</p>,
  run: () => downloadOwnData({ refreshToken: session.peek()?.refreshToken }),
};

export const deleteAccount: Errand = {
  title: account.remove,
  danger: true,
  fields: () => [<p>{account.removeWarning()}</p>, session.value?.username ? <OwnPassword /> : <Erasing />],
  async run(field) {
    await entering.leave(() => accounts.deleteAccount({ password: field("current-password") }));
    notify(account.removed());
  },
};
