import { Megaphone, RefreshCw, Wrench } from "lucide-preact";
import { outdated } from "../api/version";
import { updateReady } from "../install/worker";
import { Notice } from "../parts/Notice";
import { Update } from "../parts/WayOn";
import { bulletin } from "../words/bulletin";
import { maintenanceText } from "../words/reasons";
import { announcement, dismiss, maintenance, textOf } from "./current";

/** Why no match can start, while none can. */
export function Stoppages() {
  return (
    <>
      {outdated.value && (
        <Notice icon={RefreshCw} text={bulletin.outdated()}>
          <Update />
        </Notice>
      )}
      {maintenance.value && <Notice icon={Wrench} text={maintenanceText(maintenance.value.expectedEndMs)} />}
    </>
  );
}

export function Bulletin() {
  const latest = announcement.value;
  return (
    <>
      <Stoppages />
      {updateReady.value && !outdated.value && (
        <Notice icon={RefreshCw} text={bulletin.updateReady()}>
          <Update />
        </Notice>
      )}
      {latest && <Notice icon={Megaphone} text={textOf(latest)} onRead={() => dismiss(latest)} />}
    </>
  );
}
