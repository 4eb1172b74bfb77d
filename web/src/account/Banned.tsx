import { Download, Trash2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Ban } from "../api/ban";
import { refusedWith } from "../api/refusal";
import { Confirm } from "../parts/Dialog";
import { notify, useAction } from "../parts/notices";
import { Page } from "../parts/Page";
import { Row } from "../parts/Row";
import { Grounds } from "../safety/Sanctions";
import { account } from "../words/account";
import { privacy as privacyWords, sanctions as words } from "../words/conduct";
import { Erasing, KnownUsername, Password } from "./fields";
import { downloadOwnData, type Proof } from "./ownData";
import { privacy } from "./services";

interface Props {
  ban: Ban;
  /** What the player knows the account by, if this browser can tell. */
  name?: string;
  playerCode?: string;
  /** Left out if there is no account behind the ban, as after its deletion. */
  proof?: Proof;
  onErased(): void;
  /** The ways on. */
  children: ComponentChildren;
}

function Erase({ proof, onErased, onClose }: { proof: Proof; onErased(): void; onClose(): void }) {
  // After a visit to a provider, only the server's refusal tells that the account has a password too.
  const [asksPassword, setAsksPassword] = useState(Boolean(proof.username && !proof.password));
  const erase = async (field: (name: string) => string) => {
    try {
      await privacy.eraseMyAccount({ proof: { ...proof, password: field("current-password") || proof.password } });
    } catch (error) {
      if (refusedWith(error, "WRONG_CREDENTIALS")) setAsksPassword(true);
      throw error;
    }
    onErased();
    notify(account.removed());
  };
  return (
    <Confirm title={account.remove()} action={account.remove()} onConfirm={erase} onClose={onClose}>
      <p>{account.removeWarning()}</p>
      <p class="muted">{words.banOutlivesAccount()}</p>
      {asksPassword ? [<KnownUsername username={proof.username} />, <Password />] : <Erasing />}
    </Confirm>
  );
}

/** Why an account is banned and until when, and what its player can still do. */
export function Banned({ ban, name, playerCode, proof, onErased, children }: Props) {
  const [erasing, setErasing] = useState(false);
  const [busy, run] = useAction();
  const code = playerCode || proof?.username;
  return (
    <Page title={words.banned()}>
      <div class="panel stack">
        {name && <p>{words.bannedMeans({ name })}</p>}
        <Grounds {...ban} />
        {code && (
          <p class="lines">
            <small>{words.appeal()}</small>
            <b>
              <bdi>{code}</bdi>
            </b>
          </p>
        )}
        {children}
      </div>
      {proof && (
        <div class="list">
          <Row
            icon={Download}
            title={privacyWords.download()}
            aria-busy={busy}
            onClick={() => run(() => downloadOwnData(proof))}
          />
          <Row icon={Trash2} title={account.remove()} onClick={() => setErasing(true)} />
        </div>
      )}
      {proof && erasing && <Erase proof={proof} onErased={onErased} onClose={() => setErasing(false)} />}
    </Page>
  );
}
