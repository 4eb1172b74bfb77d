import { Smartphone } from "lucide-preact";
import { useState } from "preact/hooks";
import { isRegistered, playerId } from "../api/session";
import { Dialog } from "../parts/Dialog";
import { Notice } from "../parts/Notice";
import { andBack } from "../router";
import { stored } from "../stored";
import { install as words } from "../words/install";
import { waysOn } from "../words/lobby";
import { installable, promptToInstall } from "./offer";

const declined = stored("install-declined", false);

function AppleSteps({ onClose }: { onClose(): void }) {
  return (
    <Dialog title={words.title()} onClose={onClose}>
      <ol class="steps">
        <li>{words.share()}</li>
        <li>{words.add()}</li>
        <li>{words.open()}</li>
      </ol>
      {isRegistered.value && <small>{words.signInThere()}</small>}
      {playerId.value && !isRegistered.value && (
        <>
          <p class="caution">{words.guestStays()}</p>
          <a class="button" href={andBack("/register")}>
            {waysOn.register()}
          </a>
        </>
      )}
    </Dialog>
  );
}

export function InstallButton() {
  const [steps, setSteps] = useState(false);
  return (
    <>
      <button type="button" class="button" onClick={() => promptToInstall() || setSteps(true)}>
        {words.action()}
      </button>
      {steps && <AppleSteps onClose={() => setSteps(false)} />}
    </>
  );
}

/** For the home screen. It waits until the visitor has played, and takes no for an answer. */
export function InstallOffer() {
  if (!installable.value || !playerId.value || declined.value) return null;
  const decline = () => {
    declined.value = true;
  };
  return (
    <Notice icon={Smartphone} text={words.offer()} onRead={decline}>
      <InstallButton />
    </Notice>
  );
}

export function InstallPanel() {
  if (!installable.value) return null;
  return (
    <section class="panel stack">
      <h2>{words.title()}</h2>
      <p class="muted">{words.why()}</p>
      <InstallButton />
    </section>
  );
}
