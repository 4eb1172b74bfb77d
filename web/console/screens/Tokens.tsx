import { Copy, Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import type { OperatorToken } from "../../src/gen/taheet/accounts/v1/operators_pb";
import { Dialog } from "../../src/parts/Dialog";
import { Text } from "../../src/parts/fields";
import { Empty } from "../../src/parts/Loaded";
import { copyText } from "../../src/parts/notices";
import { me, operators } from "../api/services";
import { Act, closeDialog, type Filled } from "../parts/Act";
import { tagColumn, timeColumn } from "../parts/columns";
import { Whole } from "../parts/inputs";
import { type Column, Listing } from "../parts/Table";
import { frame, lists } from "../words/frame";
import { tokens as words } from "../words/staff";

const COLUMNS: Column<OperatorToken>[] = [
  { title: words.label, value: ({ label }) => label },
  tagColumn(lists.kind, ({ signIn }) => [signIn ? words.signIn() : frame.token(), ""]),
  timeColumn(lists.from, ({ createdAtMs }) => createdAtMs),
  timeColumn(lists.until, ({ expiresAtMs }) => expiresAtMs),
  timeColumn(lists.lastUsed, ({ lastUsedAtMs }) => lastUsedAtMs),
  {
    title: lists.actions,
    cell: ({ tokenId, label }) => (
      <Act
        danger
        call={operators.revokeOperatorToken}
        subject={label}
        means={words.revokeMeans()}
        send={({ reason }) => operators.revokeOperatorToken({ tokenId, reason })}
      />
    ),
  },
];

export function Tokens({ operatorName }: { operatorName?: string }) {
  const [secret, setSecret] = useState("");
  if (!operatorName && me.value?.shared) return <Empty text={words.sharedHasNone()} />;
  const create = async ({ id, text, whole, reason }: Filled) => {
    const made = await operators.createOperatorToken({
      tokenId: id,
      operatorName,
      label: text("label"),
      days: whole("days", 1, 366),
      reason,
    });
    closeDialog();
    setSecret(made.credential);
  };
  const name = operatorName ?? me.value?.name ?? "";
  const acts = () => (
    <Act primary call={operators.createOperatorToken} icon={Plus} subject={name} send={create}>
      <Text label={words.label()} name="label" dir="auto" autocomplete="off" required maxLength={60} />
      <Whole label={words.days()} name="days" initial={90} />
    </Act>
  );
  return (
    <>
      <Listing
        name="tokens"
        title={words.of({ name })}
        load={() => operators.listOperatorTokens({ operatorName })}
        rows={({ tokens }) => tokens}
        columns={COLUMNS}
        empty={words.none()}
        acts={acts}
      />
      {/* It is never shown again, so only its button closes this. */}
      {secret && (
        <Dialog title={frame.token()}>
          <p>{words.shownOnce()}</p>
          <code class="secret-token">{secret}</code>
          <div class="buttons">
            <button type="button" class="button" onClick={() => copyText(secret, lists.copied())}>
              <Copy />
              {lists.copy()}
            </button>
            <button type="button" class="button primary" onClick={() => setSecret("")}>
              {words.saved()}
            </button>
          </div>
        </Dialog>
      )}
    </>
  );
}
