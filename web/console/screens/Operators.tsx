import { KeyRound, Plus } from "lucide-preact";
import type { Operator } from "../../src/gen/taheet/accounts/v1/operators_pb";
import { Role } from "../../src/gen/taheet/api/v1/api_pb";
import { Switch, Text, VERBATIM } from "../../src/parts/fields";
import { useKept } from "../../src/router";
import { recover } from "../../src/words/account";
import { me, operators } from "../api/services";
import { Act } from "../parts/Act";
import { tagColumn, timeColumn } from "../parts/columns";
import { Check, Select } from "../parts/inputs";
import { Facts, Panel } from "../parts/Panel";
import { type Column, Listing } from "../parts/Table";
import { lists, roles } from "../words/frame";
import { powers, staff, tokens } from "../words/staff";

const ROLES = [Role.VIEWER, Role.SUPPORT, Role.MODERATOR, Role.ADMINISTRATOR] as const;

function Particulars({ known }: { known?: Operator }) {
  return (
    <>
      <Select
        label={staff.role()}
        name="role"
        initial={known?.role}
        options={ROLES.map((role) => [role, roles[role]()])}
      />
      <Text
        label={staff.email()}
        name="email"
        dir="ltr"
        inputMode="email"
        autocomplete="off"
        defaultValue={known?.email}
      />
    </>
  );
}

function Add() {
  return (
    <Act
      primary
      call={operators.addOperator}
      icon={Plus}
      send={({ text, reason }) =>
        operators.addOperator({ name: text("name"), role: Number(text("role")), email: text("email"), reason })
      }
    >
      <Text label={staff.name()} name="name" dir="auto" autocomplete="off" maxLength={32} {...VERBATIM} />
      <Particulars />
    </Act>
  );
}

function Acts({ operator }: { operator: Operator }) {
  const { name } = operator;
  return (
    <>
      <a class="button small quiet" href={`/operators/${encodeURIComponent(name)}`}>
        <KeyRound />
        {tokens.title()}
      </a>
      <Act
        call={operators.updateOperator}
        label={lists.edit()}
        subject={name}
        send={({ text, reason }) =>
          operators.updateOperator({
            name,
            role: Number(text("role")),
            email: text("email"),
            unlink: Boolean(text("unlink")),
            reason,
          })
        }
      >
        <Particulars known={operator} />
        {operator.issuer && <Check label={staff.unlink({ issuer: operator.issuer })} name="unlink" />}
      </Act>
      {name !== me.value?.name && (
        <Act
          danger
          call={operators.removeOperator}
          label={lists.remove()}
          subject={name}
          means={staff.removeMeans()}
          send={({ reason }) => operators.removeOperator({ name, reason })}
        />
      )}
    </>
  );
}

const COLUMNS: Column<Operator>[] = [
  { title: staff.name, value: ({ name }) => name },
  tagColumn(staff.role, ({ role, removed }) =>
    removed ? [staff.removed(), "red"] : [roles[role]?.(), role === Role.ADMINISTRATOR ? "gold" : ""],
  ),
  { title: recover.email, value: ({ email }) => email },
  timeColumn(staff.added, ({ addedAtMs }) => addedAtMs),
  timeColumn(lists.lastUsed, ({ lastSeenAtMs }) => lastSeenAtMs),
  { title: lists.actions, cell: (operator) => !operator.removed && <Acts operator={operator} /> },
];

export function Operators() {
  const [withRemoved, setWithRemoved] = useKept("removed", false);
  return (
    <>
      <Listing
        name="operators"
        title={staff.named()}
        filter={[withRemoved]}
        load={() => operators.listOperators({ withRemoved })}
        rows={(answer) => answer.operators}
        columns={COLUMNS}
        empty={staff.none()}
        acts={() => <Add />}
      >
        <div class="filters">
          <Switch label={staff.withRemoved()} value={withRemoved} onChange={setWithRemoved} />
        </div>
      </Listing>
      <Panel title={staff.roles()}>
        <Facts of={ROLES.map((role) => [roles[role](), powers[role]()])} />
      </Panel>
    </>
  );
}
