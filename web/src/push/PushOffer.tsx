import { BellRing } from "lucide-preact";
import { useLoad } from "../api/hooks";
import { pushes } from "../api/services";
import { InstallButton } from "../install/Install";
import { inAppleTab } from "../install/offer";
import { Notice } from "../parts/Notice";
import { notify, useAction } from "../parts/notices";
import { stored } from "../stored";
import { push as words } from "../words/push";
import { blocked, pushFailed, turnPushOn } from "./permission";
import { kindsTaken, pushSupported } from "./subscription";

const declined = stored("push-declined", false);

export function declinePush(): void {
  declined.value = true;
}

/** For a moment at which a notification would be of use. The browser asks only after a tap on it. */
export function PushOffer({ text }: { text: string }) {
  const [busy, run] = useAction(pushFailed);
  const wanted = !declined.value && !kindsTaken.value && (inAppleTab() || (pushSupported() && !blocked.value));
  const sent = useLoad(async (signal) => wanted && (await pushes.getPushSettings({}, { signal })).publicKey, wanted);
  if (!sent.data) return null;
  if (inAppleTab()) {
    return (
      <Notice icon={BellRing} text={words.installFirst()} onRead={declinePush}>
        <InstallButton />
      </Notice>
    );
  }
  const turnOn = async () => (await turnPushOn()) && notify(words.turnedOn());
  return (
    <Notice icon={BellRing} text={text} onRead={declinePush}>
      <button type="button" class="button" aria-busy={busy} onClick={() => run(turnOn)}>
        {words.turnOn()}
      </button>
    </Notice>
  );
}
