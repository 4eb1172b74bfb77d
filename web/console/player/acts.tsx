// What an operator can do to one player.

import { Ban, FileDown, MessageSquareOff, Minus, PencilOff, Plus, Trash2, TriangleAlert } from "lucide-preact";
import { useState } from "preact/hooks";
import { Ground, SanctionKind } from "../../src/gen/taheet/accounts/v1/accounts_pb";
import { isolate } from "../../src/language/format";
import { download } from "../../src/parts/download";
import { Text, VERBATIM } from "../../src/parts/fields";
import { common } from "../../src/words/common";
import { grounds } from "../../src/words/conduct";
import { economy, moderation, ranking, support } from "../api/services";
import { Act, type Filled } from "../parts/Act";
import { Select, Whole } from "../parts/inputs";
import { Mistyped, plainDigits } from "../parts/typed";
import { lasts } from "../screens/Sanctions";
import { penalties } from "../words/moderation";
import { players } from "../words/players";

export interface Target {
  playerId: string;
  name: string;
  code: string;
}

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const LONGEST_MS = 3650 * DAY_MS;
const GROUNDS = [
  Ground.OTHER,
  Ground.CHEATING,
  Ground.OFFENSIVE_NAME,
  Ground.HARASSMENT,
  Ground.IMPERSONATION,
  Ground.STALLING,
  Ground.SPAM,
];
const SANCTIONS = [
  [SanctionKind.WARNING, TriangleAlert, penalties.warn, penalties.warnMeans],
  [SanctionKind.MUTE, MessageSquareOff, penalties.mute, penalties.muteMeans],
  [SanctionKind.RENAME, PencilOff, penalties.rename, penalties.renameMeans],
  [SanctionKind.BAN, Ban, penalties.ban, penalties.banMeans],
] as const;

const subject = ({ name, code }: Target) => `${isolate(name)} · ${isolate(code)}`;

function Duration() {
  const [unit, setUnit] = useState(DAY_MS);
  return (
    <div class="fields">
      <Select
        label={penalties.howLong()}
        name="unit"
        initial={unit}
        onChange={setUnit}
        options={[
          [HOUR_MS, penalties.hours()],
          [DAY_MS, penalties.days()],
          [0, penalties.forGood()],
        ]}
      />
      {unit > 0 && <Whole label={penalties.howMany()} name="duration_ms" initial={1} />}
    </div>
  );
}

export function SanctionActs({ target }: { target: Target }) {
  const give = (kind: SanctionKind, { id, text, whole, reason }: Filled) => {
    const unit = Number(text("unit"));
    const durationMs = BigInt(unit && unit * whole("duration_ms", 1, LONGEST_MS / unit));
    return moderation.giveSanction({
      sanctionId: id,
      playerId: target.playerId,
      kind,
      ground: Number(text("ground")),
      durationMs,
      reason,
    });
  };
  return SANCTIONS.map(([kind, icon, label, means]) => (
    <Act
      key={kind}
      call={moderation.giveSanction}
      icon={icon}
      label={label()}
      subject={subject(target)}
      means={means()}
      danger={kind === SanctionKind.BAN}
      toldUpTo={500}
      send={(filled) => give(kind, filled)}
    >
      <Select
        label={penalties.ground()}
        name="ground"
        initial={kind === SanctionKind.RENAME ? Ground.OFFENSIVE_NAME : Ground.OTHER}
        options={GROUNDS.map((ground) => [ground, grounds[ground]()])}
      />
      {lasts(kind) && <Duration />}
    </Act>
  ));
}

export function CoinActs({ target }: { target: Target }) {
  const order = ({ whole, reason }: Filled) => ({
    playerId: target.playerId,
    coins: BigInt(whole("coins", 1)),
    reason,
  });
  const shared = { subject: subject(target), toldUpTo: 200, children: <Whole label={common.coins()} name="coins" /> };
  return (
    <>
      <Act
        {...shared}
        call={economy.grantCoins}
        icon={Plus}
        send={(filled) => economy.grantCoins({ grantId: filled.id, ...order(filled) })}
      />
      <Act
        {...shared}
        danger
        call={economy.takeBackCoins}
        icon={Minus}
        means={players.takeMeans()}
        send={(filled) => economy.takeBackCoins({ takeId: filled.id, ...order(filled) })}
      />
    </>
  );
}

export function BoardAct({ target, off }: { target: Target; off: boolean }) {
  return (
    <Act
      call={ranking.setOffBoard}
      label={off ? players.letBack() : players.takeOff()}
      subject={subject(target)}
      danger={!off}
      means={off ? undefined : players.takeOffMeans()}
      send={({ reason }) => ranking.setOffBoard({ playerId: target.playerId, offBoard: !off, reason })}
    />
  );
}

export function DataActs({ target }: { target: Target }) {
  const { playerId, code } = target;
  const save = async ({ reason }: Filled) => {
    let partToken = "";
    do {
      const { file } = await support.exportPlayer({ playerId, reason, partToken });
      if (file) download(file.fileName, new TextDecoder().decode(file.content), "application/json");
      partToken = file?.nextPartToken ?? "";
    } while (partToken);
  };
  const erase = ({ text, reason }: Filled) => {
    const bare = (typed: string) =>
      plainDigits(typed)
        .toUpperCase()
        .replace(/[^A-Z\d]/g, "");
    if (bare(text("code")) !== bare(code)) throw new Mistyped("code", players.wrongCode());
    return support.erasePlayer({ playerId, reason });
  };
  return (
    <>
      <Act
        call={support.exportPlayer}
        icon={FileDown}
        subject={subject(target)}
        means={players.exportMeans()}
        send={save}
      />
      <Act
        danger
        call={support.erasePlayer}
        icon={Trash2}
        subject={subject(target)}
        means={players.eraseMeans()}
        send={erase}
      >
        <Text label={players.typeCode()} name="code" dir="ltr" autocomplete="off" {...VERBATIM} />
      </Act>
    </>
  );
}
