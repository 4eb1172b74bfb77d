import { useEffect } from "preact/hooks";
import { Banned } from "../account/Banned";
import type { Ban } from "../api/ban";
import { type Ended, returnFromBan, startAfresh } from "../api/session";
import { Empty } from "../parts/Loaded";
import { notify, useAction } from "../parts/notices";
import { Page } from "../parts/Page";
import { andBack, go } from "../router";
import { sanctions } from "../words/conduct";
import { signIn } from "../words/lobby";

const BAN_CHECK_MS = 60_000;

function WhileBanned({ who, ban, refreshToken }: { who: Ended; ban: Ban; refreshToken: string }) {
  const [busy, run] = useAction();
  useEffect(() => {
    const look = () => document.hidden || returnFromBan().catch(() => undefined);
    const timer = setInterval(look, BAN_CHECK_MS);
    void look();
    return () => clearInterval(timer);
  }, []);
  const check = async () => (await returnFromBan()) || notify(sanctions.stillBanned());
  const forget = () => {
    go("/", { replace: true });
    startAfresh();
  };
  return (
    <Banned {...who} ban={ban} proof={{ refreshToken, username: who.username }} onErased={forget}>
      <button type="button" class="button primary" aria-busy={busy} onClick={() => run(check)}>
        {sanctions.checkAgain()}
      </button>
    </Banned>
  );
}

/** Stands in for a player's screen after their sign-in was ended from elsewhere, until they choose how to go on. */
export function SignedOut({ who }: { who: Ended }) {
  if (who.banned) return <WhileBanned who={who} {...who.banned} />;
  const { name, username, registered } = who;
  const usual = registered ? signIn.endedFor : signIn.endedForGuest;
  return (
    <Page title={signIn.ended()}>
      <Empty text={usual({ name: username || name })}>
        <a class="button primary large" href={andBack("/sign-in")}>
          {signIn.action()}
        </a>
        <button type="button" class="button" onClick={startAfresh}>
          {signIn.newGuest()}
        </button>
      </Empty>
    </Page>
  );
}
