import { useState } from "preact/hooks";
import { banOf } from "../api/ban";
import { type Loading, useLoad } from "../api/hooks";
import { isPassing, refusalOf, refusedWith } from "../api/refusal";
import { isRegistered, session } from "../api/session";
import { Form } from "../parts/fields";
import { Empty, Loaded } from "../parts/Loaded";
import { notify } from "../parts/notices";
import { Page } from "../parts/Page";
import { go } from "../router";
import { account, linking } from "../words/account";
import { common } from "../words/common";
import { sanctions } from "../words/conduct";
import { explain, reasonText } from "../words/reasons";
import { Banned } from "./Banned";
import { deviceName } from "./device";
import { enter } from "./entering";
import { GuestWarning } from "./GuestWarning";
import { onward } from "./next";
import { providers, refreshMe } from "./services";
import { signInWith, type Visit, visit } from "./visit";

async function finish({ secret, requestId, next, ...purpose }: Visit): Promise<void> {
  let created = false;
  await enter(async () => {
    const request = { secret, requestId, returnUrl: location.href, deviceName: deviceName() };
    const finished = await providers.finishProviderVisit(request);
    created = finished.created;
    return finished.signedIn;
  });
  visit.value = null;
  go(next, { replace: true });
  const name = session.peek()?.name ?? "";
  notify(purpose.linking ? linking.linked() : created ? linking.created({ name }) : account.signedInAs({ name }));
  await refreshMe();
}

function Failed({ text, next }: { text: string; next?: string }) {
  return (
    <Empty text={text}>
      <a class="button" href={isRegistered.value ? "/settings" : onward("/sign-in", next)}>
        {isRegistered.value ? account.settings() : account.signIn()}
      </a>
    </Empty>
  );
}

function Outcome({ begun, finishing }: { begun: Visit; finishing: Loading<void> }) {
  const { error } = finishing;
  if (error === undefined || isPassing(error)) return <Loaded from={finishing}>{() => null}</Loaded>;
  if (isRegistered.value || !refusedWith(error, "IDENTITY_TAKEN"))
    return <Failed text={explain(error)} next={begun.next} />;
  return (
    <div class="panel stack">
      <Form action={linking.switchPlayer()} onSubmit={() => signInWith(begun.providerId, begun.next)}>
        <p>{linking.hasPlayer()}</p>
        <GuestWarning next={begun.next} />
      </Form>
      <a class="button" href={begun.next}>
        {common.cancel()}
      </a>
    </div>
  );
}

function Finishing({ begun }: { begun: Visit }) {
  const finishing = useLoad(() => finish(begun));
  const ban = banOf(finishing.error);
  if (!ban || begun.linking) {
    return (
      <Page title={account.signIn()}>
        <Outcome begun={begun} finishing={finishing} />
      </Page>
    );
  }
  const refreshToken = refusalOf(finishing.error).metadata.refresh_token;
  return (
    <Banned ban={ban} proof={refreshToken ? { refreshToken } : undefined} onErased={() => go("/", { replace: true })}>
      <a class="button" href={onward("/sign-in", begun.next)}>
        {sanctions.otherAccount()}
      </a>
    </Banned>
  );
}

/** Where a provider sends the browser back to. */
export function ProviderReturn() {
  const [begun] = useState(visit.peek());
  if (begun) return <Finishing begun={begun} />;
  return (
    <Page title={account.signIn()}>
      <Failed text={reasonText("PROVIDER_VISIT_INVALID")} />
    </Page>
  );
}
