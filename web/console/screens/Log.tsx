import { ShieldCheck } from "lucide-preact";
import { useState } from "preact/hooks";
import { type Action, ActionOutcome, type VerifyLogResponse } from "../../src/gen/taheet/accounts/v1/operators_pb";
import { Form, Switch, Text } from "../../src/parts/fields";
import { useKept } from "../../src/router";
import { common } from "../../src/words/common";
import { useFresh } from "../api/refresh";
import { operators } from "../api/services";
import { playerColumns, tagColumn, timeColumn } from "../parts/columns";
import { Select } from "../parts/inputs";
import { Panel, type Tone } from "../parts/Panel";
import { type Column, Listing } from "../parts/Table";
import { callName, calls } from "../words/calls";
import { acting, frame, lists, operatorText, roles, SHARED_TOKEN } from "../words/frame";
import { log, staff } from "../words/staff";

function outcomeOf({ changes, outcome, refusal }: Action): [string, Tone] {
  if (outcome === ActionOutcome.REFUSED) return [log.refused({ code: refusal }), "red"];
  if (outcome === ActionOutcome.DONE) return [log.done(), "green"];
  return changes ? [log.unknown(), "gold"] : [log.read(), ""];
}

function What({ action: { method, details, address, number, actionId } }: { action: Action }) {
  return (
    <details>
      <summary>{callName(method)}</summary>
      <code>{[`#${number} ${actionId}`, method, details, address].join("\n")}</code>
    </details>
  );
}

const COLUMNS: Column<Action>[] = [
  { title: log.number, value: ({ number }) => number, cell: null },
  timeColumn(lists.when, ({ atMs }) => atMs),
  { title: lists.operator, value: ({ operatorName }) => operatorText(operatorName) },
  { title: staff.role, value: ({ role }) => roles[role]?.(), cell: null },
  { title: log.action, value: ({ method }) => method, cell: (action) => <What action={action} /> },
  ...playerColumns(common.player, ({ playerId }: Action) => playerId),
  { title: acting.reason, value: ({ reason }) => reason },
  tagColumn(log.outcome, outcomeOf),
  { title: log.details, value: ({ details }) => details, cell: null },
  { title: log.address, value: ({ address }) => address, cell: null },
];

function OperatorChoice(props: { initial: string; onChange(name: string): void }) {
  const named = useFresh(() => operators.listOperators({ withRemoved: true })).data?.operators ?? [];
  return (
    <Select
      label={lists.operator()}
      options={[
        ["", common.all()],
        [SHARED_TOKEN, frame.sharedToken()],
        ...named.map(({ name }) => [name, name] as const),
      ]}
      {...props}
    />
  );
}

export function Actions({ playerId }: { playerId?: string }) {
  const [filter, setFilter] = useKept("log", { operatorName: "", method: "", changesOnly: true, from: "", until: "" });
  const set = (part: Partial<typeof filter>) => setFilter({ ...filter, ...part });
  const { from, until, ...plain } = filter;
  const span = {
    sinceMs: BigInt(Math.max(0, Date.parse(`${from}T00:00`) || 0)),
    untilMs: BigInt(Math.max(0, Date.parse(`${until}T24:00`) || 0)),
  };
  const named = Object.keys(calls).map((method) => [method, callName(method)] as const);
  return (
    <Listing
      name="log"
      title={log.actions()}
      filter={Object.values(filter)}
      load={(page) => operators.listActions({ playerId, ...plain, ...span, ...page })}
      rows={({ actions }) => actions}
      columns={COLUMNS}
      empty={log.none()}
    >
      <div class="filters">
        {!playerId && (
          <OperatorChoice initial={filter.operatorName} onChange={(operatorName) => set({ operatorName })} />
        )}
        <Select
          label={log.action()}
          initial={filter.method}
          onChange={(method) => set({ method, changesOnly: filter.changesOnly && !method })}
          options={[["", common.all()], ...named.sort(([, a], [, b]) => a.localeCompare(b))]}
        />
        <Text
          label={lists.from()}
          type="date"
          defaultValue={from}
          onChange={(event) => set({ from: event.currentTarget.value })}
        />
        <Text
          label={lists.until()}
          type="date"
          defaultValue={until}
          onChange={(event) => set({ until: event.currentTarget.value })}
        />
        <Switch label={log.changesOnly()} value={filter.changesOnly} onChange={(changesOnly) => set({ changesOnly })} />
      </div>
    </Listing>
  );
}

function Verify() {
  const [found, setFound] = useState<VerifyLogResponse>();
  const verify = async (field: (name: string) => string) => {
    setFound(undefined);
    let stretch: VerifyLogResponse | undefined;
    do stretch = await operators.verifyLog({ seal: field("seal").trim(), pageToken: stretch?.nextPageToken });
    while (stretch.nextPageToken && !stretch.brokenAt);
    setFound(stretch);
  };
  return (
    <Panel title={log.integrity()}>
      <small>{log.chain()}</small>
      <Form inline tone="" action={log.verify()} onSubmit={verify}>
        <Text label={log.earlierSeal()} name="seal" dir="ltr" autocomplete="off" />
      </Form>
      {found && (
        <p class={found.brokenAt ? "banner red" : "banner green"} role="status">
          {!found.brokenAt && <ShieldCheck />}
          {found.brokenAt ? log.broken({ n: found.brokenAt }) : log.sound({ n: found.soundEntries })}
        </p>
      )}
      {found && !found.brokenAt && <code class="secret-token">{found.seal}</code>}
    </Panel>
  );
}

export function Log() {
  return (
    <>
      <Actions />
      <Verify />
    </>
  );
}
