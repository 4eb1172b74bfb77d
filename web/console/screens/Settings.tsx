import type { ComponentChildren } from "preact";
import type { Loading } from "../../src/api/hooks";
import { dayAndTime, whole } from "../../src/language/format";
import { Text } from "../../src/parts/fields";
import { Coin } from "../../src/parts/figures";
import { Loaded } from "../../src/parts/Loaded";
import { common } from "../../src/words/common";
import { purse } from "../../src/words/records";
import { useFresh } from "../api/refresh";
import { accounts, bulletin, economy, matchmaking, may, tables } from "../api/services";
import { Act, type Filled } from "../parts/Act";
import { Check, When, Whole } from "../parts/inputs";
import { Panel } from "../parts/Panel";
import { plainDigits } from "../parts/typed";
import { dayCount, operatorText } from "../words/frame";
import { settings as words } from "../words/service";
import { Queues } from "./Queues";

interface SettingProps<Data> {
  title: string;
  means: string;
  from: Loading<Data>;
  acts(data: Data): ComponentChildren;
  children(data: Data): [value: ComponentChildren, ...notes: (string | false | undefined)[]];
}

function Setting<Data>({ title, means, from, acts, children }: SettingProps<Data>) {
  return (
    <Panel title={title} acts={from.data && acts(from.data)}>
      <Loaded from={from}>
        {(data) => {
          const [value, ...notes] = children(data);
          return (
            <div class="lines">
              <p class="setting">{value}</p>
              {[...notes, means].map((note) => note && <small>{note}</small>)}
            </div>
          );
        }}
      </Loaded>
    </Panel>
  );
}

function Maintenance() {
  const call = matchmaking.setMaintenanceMode;
  const turnOn = ({ time, reason }: Filled) => call({ on: true, expectedEndMs: time("expected_end_ms"), reason });
  return (
    <Setting
      title={words.maintenance()}
      means={words.maintenanceMeans()}
      from={useFresh(() => matchmaking.getMaintenanceMode({}))}
      acts={({ maintenance }) => (
        <>
          <Act
            call={call}
            danger={!maintenance}
            label={maintenance ? words.changeEnd() : words.startMaintenance()}
            means={words.maintenanceMeans()}
            send={turnOn}
          >
            <When label={words.expectedEnd()} name="expected_end_ms" atMs={maintenance?.expectedEndMs} />
          </Act>
          {maintenance && (
            <Act
              primary
              call={call}
              label={words.endMaintenance()}
              send={({ reason }) => call({ on: false, reason })}
            />
          )}
        </>
      )}
    >
      {({ maintenance, lastChange }) => [
        maintenance ? words.on() : words.off(),
        maintenance?.expectedEndMs ? words.expectedAt({ time: dayAndTime(maintenance.expectedEndMs) }) : false,
        lastChange &&
          words.lastChange({ name: operatorText(lastChange.operatorName), time: dayAndTime(lastChange.atMs) }),
      ]}
    </Setting>
  );
}

function MinimumVersion() {
  const call = bulletin.setMinimumClientVersion;
  return (
    <Setting
      title={words.version()}
      means={words.versionMeans()}
      from={useFresh(() => bulletin.getMinimumClientVersion({}))}
      acts={({ version }) => (
        <Act
          call={call}
          label={words.change()}
          subject={words.version()}
          means={words.versionMeans()}
          send={({ text, reason }) => call({ version: plainDigits(text("version")), reason })}
        >
          <Text
            label={words.versionOrNone()}
            name="version"
            dir="ltr"
            autocomplete="off"
            placeholder="0.2.0"
            defaultValue={version}
          />
        </Act>
      )}
    >
      {({ version }) => [version || words.anyVersion()]}
    </Setting>
  );
}

function DailyBonus() {
  const call = economy.setDailyBonus;
  return (
    <Setting
      title={purse.bonus()}
      means={words.bonusMeans()}
      from={useFresh(() => economy.getDailyBonus({}))}
      acts={({ coins, defaultCoins }) => (
        <Act
          call={call}
          label={words.change()}
          subject={purse.bonus()}
          means={words.bonusDefault({ n: defaultCoins })}
          send={({ whole, reason }) => call({ coins: BigInt(whole("coins")), reason })}
        >
          <Whole label={common.coins()} name="coins" initial={coins} />
        </Act>
      )}
    >
      {({ coins }) => [
        <>
          <Coin /> {whole(coins)}
        </>,
      ]}
    </Setting>
  );
}

function Retention() {
  const call = tables.setRetention;
  return (
    <Setting
      title={words.retention()}
      means={words.retentionMeans()}
      from={useFresh(() => tables.getRetention({}))}
      acts={({ days }) => (
        <Act
          danger
          call={call}
          label={words.change()}
          subject={words.retention()}
          means={words.retentionWarning()}
          send={({ whole, reason }) => call({ days: whole("days", 0, 3650), reason })}
        >
          <Whole label={words.retentionDays()} name="days" initial={days} />
        </Act>
      )}
    >
      {({ days, oldestMatchAtMs }) => [
        days ? dayCount(days) : words.forEver(),
        oldestMatchAtMs > 0 && words.oldestMatch({ time: dayAndTime(oldestMatchAtMs) }),
      ]}
    </Setting>
  );
}

function SigningKey() {
  const call = accounts.rotateSigningKey;
  if (!may(call)) return null;
  const rotate = (
    <Act
      call={call}
      means={words.keyMeans()}
      send={({ text, reason }) => call({ revokeOldKeys: Boolean(text("leaked")), reason })}
    >
      <Check label={words.leaked()} name="leaked" />
    </Act>
  );
  return (
    <Panel title={words.key()} acts={rotate}>
      <small>{words.keyMeans()}</small>
    </Panel>
  );
}

export function Settings() {
  return (
    <>
      <div class="columns">
        <Maintenance />
        <MinimumVersion />
        <DailyBonus />
        <Retention />
      </div>
      <Queues />
      <SigningKey />
    </>
  );
}
