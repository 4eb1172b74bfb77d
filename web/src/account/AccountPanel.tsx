import { useEffect, useState } from "preact/hooks";
import { accounts } from "../api/services";
import { ended, isRegistered, keepTokens, playerId, session } from "../api/session";
import type { GetMeResponse } from "../gen/taheet/accounts/v1/accounts_pb";
import { Form, Text } from "../parts/fields";
import { Loaded, Spinner } from "../parts/Loaded";
import { notify } from "../parts/notices";
import { Row } from "../parts/Row";
import { me } from "../player/store";
import { account, codes, deviceWords, linking, recover } from "../words/account";
import { common } from "../words/common";
import { privacy, safety, sanctions } from "../words/conduct";
import * as errands from "./errands";
import { type Errand, ErrandDialog } from "./errands";
import { RecoveryCodes } from "./RecoveryCodes";
import { refreshMe, useSignInOptions } from "./services";

const isUnprotected = ({ email, recoveryCodesLeft, identities }: GetMeResponse) =>
  !email && recoveryCodesLeft === 0 && identities.length === 0;

function WaysIn({ mine, begin }: { mine: GetMeResponse; begin(errand: Errand): void }) {
  const options = useSignInOptions();
  const [fresh, setFresh] = useState<string[]>();
  const { email, pendingEmail, recoveryCodesLeft: left, identities } = mine;
  const hasPassword = Boolean(session.value?.username);
  const providers = options.data?.providers ?? [];
  // A provider that the installation has dropped can still be unlinked.
  const linked = identities.map((identity) => ({
    ...identity,
    name: providers.find(({ providerId }) => providerId === identity.providerId)?.name ?? identity.providerId,
  }));
  const unlinked = providers.filter(({ providerId }) => !linked.some((each) => each.providerId === providerId));
  return (
    <Loaded from={options}>
      {({ mail }) => (
        <>
          <h2>{account.waysIn()}</h2>
          {isUnprotected(mine) && <p class="caution">{recover.unprotected()}</p>}
          <div class="list">
            {hasPassword ? (
              <Row title={account.changePassword()} onClick={() => begin(errands.changePassword)} />
            ) : (
              <Row title={account.addPassword()} href="/register" />
            )}
            {hasPassword && mail && (
              <Row
                title={email || pendingEmail ? recover.changeEmail() : recover.addEmail()}
                note={[email && recover.inUse({ email }), pendingEmail && recover.pending({ email: pendingEmail })]
                  .join(" ")
                  .trim()}
                onClick={() => begin(errands.setEmail(pendingEmail))}
              />
            )}
            {(email || pendingEmail) && (
              <Row title={recover.removeEmail()} onClick={() => begin(errands.removeEmail)} />
            )}
            {hasPassword && (
              <Row
                title={codes.title()}
                note={left > 0 ? codes.left({ n: left }) : codes.none()}
                onClick={() => begin(errands.makeCodes(left > 0, setFresh))}
              />
            )}
            {linked.map((each) => (
              <Row
                title={linking.unlink({ provider: each.name })}
                note={each.label && linking.linkedTo({ label: each.label })}
                onClick={() => begin(errands.unlinkProvider(each))}
              />
            ))}
            {unlinked.map((each) => (
              <Row title={linking.link({ provider: each.name })} onClick={() => begin(errands.linkProvider(each))} />
            ))}
            <Row title={deviceWords.title()} href="/account/devices" />
          </div>
          {fresh && <RecoveryCodes codes={fresh} onSaved={() => setFresh(undefined)} />}
        </>
      )}
    </Loaded>
  );
}

async function rename(displayName: string): Promise<void> {
  keepTokens(await accounts.rename({ displayName }));
  notify(account.renamed());
}

/** The account's part of the settings. It makes no guest of a visitor who only looks. */
export function AccountPanel() {
  const [errand, setErrand] = useState<Errand>();
  const player = session.value;
  const mine = me.value;
  useEffect(() => void refreshMe(), [playerId.value]);
  if (ended.value?.banned) {
    return (
      <div class="list">
        <Row title={sanctions.banned()} href="/" />
      </div>
    );
  }
  return (
    <>
      <section class="panel stack">
        <h2>{account.account()}</h2>
        {!ended.value && (
          <Form inline tone="" action={common.save()} onSubmit={(field) => rename(field("name"))}>
            <Text
              key={player?.name}
              label={account.name()}
              name="name"
              dir="auto"
              autocomplete="nickname"
              required
              defaultValue={player?.name}
            />
          </Form>
        )}
        <p class="muted">
          {isRegistered.value
            ? account.signedInAs({ name: player?.username || (player?.name ?? "") })
            : player
              ? account.guestNote()
              : account.whyRegister()}
        </p>
        <div class="buttons">
          {isRegistered.value ? (
            <button
              type="button"
              class="button"
              onClick={() => setErrand(errands.signOut(mine !== undefined && isUnprotected(mine)))}
            >
              {account.signOut()}
            </button>
          ) : (
            <>
              <a class={player ? "button primary" : "button"} href="/register">
                {account.register()}
              </a>
              <a class={player ? "button" : "button primary"} href="/sign-in">
                {account.signIn()}
              </a>
            </>
          )}
          {player && (
            <button type="button" class="button danger" onClick={() => setErrand(errands.deleteAccount)}>
              {account.remove()}
            </button>
          )}
        </div>
      </section>
      {isRegistered.value && (mine ? <WaysIn mine={mine} begin={setErrand} /> : <Spinner />)}
      {player && (
        <>
          <h2>{privacy.title()}</h2>
          <div class="list">
            <Row title={safety.list()} href="/blocked" />
            <Row title={privacy.download()} onClick={() => setErrand(errands.downloadData)} />
          </div>
        </>
      )}
      {errand && <ErrandDialog errand={errand} onClose={() => setErrand(undefined)} />}
    </>
  );
}
