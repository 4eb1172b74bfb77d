import { useState } from "preact/hooks";
import { useLoad } from "../api/hooks";
import { pushes } from "../api/services";
import { inAppleTab } from "../install/offer";
import { Switch } from "../parts/fields";
import { pushKinds, push as words } from "../words/push";
import { declinePush } from "./PushOffer";
import { blocked, pushFailed, turnPushOn } from "./permission";
import { kindsTaken, pushSupported, stopPush, takeKinds } from "./subscription";

function Switches() {
  const [asking, setAsking] = useState(false);
  const taken = kindsTaken.value;
  const turn = (on: boolean) => {
    // Someone who has found the switch needs no offer.
    declinePush();
    setAsking(on);
    (on ? turnPushOn() : stopPush()).catch(pushFailed).finally(() => setAsking(false));
  };
  return (
    <div>
      <Switch label={words.enabled()} value={asking || taken !== undefined} onChange={turn} />
      {taken &&
        pushKinds.map(([kind, name]) => (
          <Switch
            key={kind}
            label={name()}
            value={taken.includes(kind)}
            onChange={(on) =>
              takeKinds(on ? [...taken, kind] : taken.filter((each) => each !== kind)).catch(pushFailed)
            }
          />
        ))}
    </div>
  );
}

function hindrance(): string | undefined {
  if (inAppleTab()) return words.installFirst();
  if (!pushSupported()) return words.unsupported();
  return blocked.value ? words.blocked() : undefined;
}

/** It is not shown where the operators have turned push off. */
export function PushPanel() {
  if (!useLoad((signal) => pushes.getPushSettings({}, { signal })).data?.publicKey) return null;
  return (
    <section class="panel stack">
      <h2>{words.title()}</h2>
      {hindrance() ? <p class="muted">{hindrance()}</p> : <Switches />}
    </section>
  );
}
