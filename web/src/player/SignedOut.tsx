import { type ended, startAfresh } from "../api/session";
import { Empty } from "../parts/Loaded";
import { Page } from "../parts/Page";
import { andBack } from "../router";
import { signIn } from "../words/lobby";
import { reasonText } from "../words/reasons";

/** Stands in for a player's screen after their sign-in was ended from elsewhere, until they choose how to go on. */
export function SignedOut({ who: { name, username, registered, reason } }: { who: NonNullable<typeof ended.value> }) {
  const usual = registered ? signIn.endedFor : signIn.endedForGuest;
  return (
    <Page title={signIn.ended()}>
      <Empty text={reason === "PLAYER_BANNED" ? reasonText(reason) : usual({ name: username || name })}>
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
