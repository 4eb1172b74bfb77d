import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { Speed } from "../gen/taheet/game/v1/game_pb";
import type { LoungeSettings } from "../gen/taheet/matchmaking/v1/lounge_pb";
import { whole } from "../language/format";
import { Choice, Form, Stepper, Switch, Text } from "../parts/fields";
import { common, speeds } from "../words/common";
import { lounge } from "../words/lobby";
import { draft } from "./draft";
import { GuestName, keepGuestName } from "./GuestName";

const STAKES = [0, 50, 100, 250, 500];

export function SpeedChoice(choice: { value: Speed; onChange(speed: Speed): void }) {
  const offered = [Speed.RELAXED, Speed.NORMAL, Speed.FAST];
  return <Choice label={common.speed()} options={offered.map((speed) => [speed, speeds[speed]()])} {...choice} />;
}

interface Props {
  /** Left out for a new Lounge. */
  initial?: LoungeSettings;
  /** A duel has two seats, no name and no place in the public list. */
  duel?: boolean;
  action: string;
  onSubmit(settings: LoungeSettings): Promise<unknown>;
}

export function SettingsForm({ initial, duel, action, onSubmit }: Props) {
  const [form] = useState(() => (initial ? signal(initial) : draft));
  const settings = form.value;
  const change = (part: Partial<LoungeSettings>) => {
    form.value = { ...form.value, ...part };
  };
  const stakes = [...new Set([...STAKES, Number(initial?.stake ?? 0)])].sort((a, b) => a - b);
  return (
    <Form action={action} onSubmit={(field) => keepGuestName(field).then(() => onSubmit(settings))}>
      {!initial && <GuestName />}
      {!duel && (
        <>
          <Text
            label={lounge.name()}
            dir="auto"
            value={settings.name}
            onInput={(event) => change({ name: event.currentTarget.value })}
          />
          <Stepper
            label={common.seats()}
            min={2}
            max={13}
            value={settings.seats}
            onChange={(seats) => change({ seats })}
          />
        </>
      )}
      <Stepper
        label={common.stages()}
        min={1}
        max={9}
        value={settings.stages}
        onChange={(stages) => change({ stages })}
      />
      <SpeedChoice value={settings.speed} onChange={(speed) => change({ speed })} />
      <Choice
        label={lounge.stake()}
        value={Number(settings.stake)}
        options={stakes.map((stake) => [stake, whole(stake)])}
        onChange={(stake) => change({ stake: BigInt(stake) })}
      />
      {settings.stake > 0 && <small>{lounge.stakeNote()}</small>}
      <div>
        {!duel && (
          <Switch label={lounge.isListed()} value={settings.listed} onChange={(listed) => change({ listed })} />
        )}
        <Switch
          label={lounge.spectators()}
          value={settings.spectatorsAllowed}
          onChange={(spectatorsAllowed) => change({ spectatorsAllowed })}
        />
      </div>
    </Form>
  );
}
