import { useState } from "preact/hooks";
import { useLoad } from "../api/hooks";
import { isRegistered, playerId } from "../api/session";
import type { Device } from "../gen/taheet/accounts/v1/devices_pb";
import { day } from "../language/format";
import { Empty, Loaded } from "../parts/Loaded";
import { Page } from "../parts/Page";
import { andBack } from "../router";
import { account, deviceWords as words } from "../words/account";
import { signOut } from "./entering";
import { type Errand, ErrandDialog, signOutEverywhere } from "./errands";
import { devices } from "./services";

const nameOf = ({ name }: Device) => name || words.unknown();

function DeviceList() {
  const listed = useLoad((signal) => devices.listDevices({}, { signal }), playerId.value);
  const [errand, setErrand] = useState<Errand>();
  const signOutDevice = (device: Device): Errand => ({
    title: account.signOut,
    fields: () => <p>{device.current ? words.endsThis() : words.ends({ name: nameOf(device) })}</p>,
    run: () => (device.current ? signOut() : devices.signOutDevice({ deviceId: device.deviceId }).then(listed.reload)),
  });
  return (
    <Loaded from={listed}>
      {(found) => (
        <>
          <ul class="list devices">
            {found.devices.map((device) => (
              <li key={device.deviceId} class="row">
                <span class="lines">
                  <b>
                    <bdi>{nameOf(device)}</bdi>
                  </b>
                  {device.current ? (
                    <span class="tag gold">{words.current()}</span>
                  ) : (
                    <small>{words.lastUsed({ day: day(device.lastUsedAtMs) })}</small>
                  )}
                  {device.signedInAtMs > 0 && <small>{words.since({ day: day(device.signedInAtMs) })}</small>}
                </span>
                <button type="button" class="button" onClick={() => setErrand(signOutDevice(device))}>
                  {account.signOut()}
                </button>
              </li>
            ))}
          </ul>
          <button type="button" class="button danger" onClick={() => setErrand(signOutEverywhere)}>
            {account.signOutEverywhere()}
          </button>
          {errand && <ErrandDialog errand={errand} onClose={() => setErrand(undefined)} />}
        </>
      )}
    </Loaded>
  );
}

export function Devices() {
  return (
    <Page title={words.title()} back="/settings">
      {isRegistered.value ? (
        <DeviceList />
      ) : (
        <Empty text={words.signInFirst()}>
          <a class="button" href={andBack("/sign-in")}>
            {account.signIn()}
          </a>
        </Empty>
      )}
    </Page>
  );
}
