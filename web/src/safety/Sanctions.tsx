import { useState } from "preact/hooks";
import { refreshMe } from "../account/services";
import { serverNow } from "../api/serverTime";
import { accounts, safety } from "../api/services";
import { keepTokens, session } from "../api/session";
import { type Ground, type Sanction, SanctionKind } from "../gen/taheet/accounts/v1/accounts_pb";
import { Dialog } from "../parts/Dialog";
import { Form, Text } from "../parts/fields";
import { atOwnMatch } from "../player/alerts";
import { me, unreadSanction } from "../player/store";
import { account } from "../words/account";
import { common } from "../words/common";
import { endText, groundText, sanctionTitle, sanctions as words } from "../words/conduct";

/** Why a sanction was given and, if it is of a kind that lasts, until when. */
export function Grounds({ ground, reason, untilMs }: { ground: Ground; reason: string; untilMs?: number | bigint }) {
  return (
    <dl class="caution grounds">
      <dt>{words.why()}</dt>
      <dd>
        <b>{groundText(ground)}</b>
      </dd>
      {reason && <dd dir="auto">{reason}</dd>}
      {untilMs !== undefined && (
        <>
          <dt>{words.ends()}</dt>
          <dd>
            <b>{endText(untilMs)}</b>
          </dd>
        </>
      )}
    </dl>
  );
}

export const muteInForce = () =>
  me.value?.sanctions.find(({ kind, untilMs }) => kind === SanctionKind.MUTE && (!untilMs || untilMs > serverNow()));

export function Muted({ mute }: { mute: Sanction }) {
  return (
    <>
      <Grounds {...mute} />
      <p>{words.mutedMeans()}</p>
    </>
  );
}

function Explanation({ sanction }: { sanction: Sanction }) {
  const { kind, ground, reason, sanctionId } = sanction;
  const acknowledge = () => safety.acknowledgeSanction({ sanctionId }).then(refreshMe);
  if (kind !== SanctionKind.RENAME) {
    return (
      <Form action={words.understood()} onSubmit={acknowledge}>
        {kind === SanctionKind.MUTE ? <Muted mute={sanction} /> : <Grounds ground={ground} reason={reason} />}
        {kind === SanctionKind.WARNING && <p>{words.warnedMeans()}</p>}
      </Form>
    );
  }
  const name = session.value?.name ?? "";
  const rename = (displayName: string) => accounts.rename({ displayName }).then(keepTokens).then(refreshMe);
  return (
    <>
      <Form action={common.save()} onSubmit={(field) => rename(field("name"))}>
        <Grounds ground={ground} reason={reason} />
        <p>{words.renamedMeans({ name })}</p>
        <Text label={account.name()} name="name" dir="auto" autocomplete="nickname" required />
      </Form>
      <Form tone="" action={words.keepName({ name })} onSubmit={acknowledge} />
    </>
  );
}

/** Tells of a sanction on each visit until it is acknowledged. */
export function SanctionDialog() {
  const [putOff, setPutOff] = useState("");
  const sanction = unreadSanction.value;
  if (!sanction || sanction.sanctionId === putOff || atOwnMatch.value) return null;
  return (
    <Dialog
      key={sanction.sanctionId}
      title={sanctionTitle(sanction.kind)}
      onClose={() => setPutOff(sanction.sanctionId)}
    >
      <Explanation sanction={sanction} />
    </Dialog>
  );
}
