import { AccountPanel } from "../account/AccountPanel";
import { playerId } from "../api/session";
import { InstallPanel } from "../install/Install";
import { chosenLanguage, type Language, language } from "../language/language";
import { WithFriends } from "../laterParts";
import { Choice, Preference } from "../parts/fields";
import { Page } from "../parts/Page";
import { declineRequests, fourColours, soundOn, talkShown } from "../preferences";
import { account } from "../words/account";

export function Settings() {
  const speak = (chosen: Language) => {
    chosenLanguage.value = chosen;
  };
  return (
    <Page title={account.settings()} back="/">
      <AccountPanel />
      <section class="panel stack">
        <h2>{account.game()}</h2>
        <Choice<Language>
          label={account.language()}
          value={language.value}
          onChange={speak}
          options={[
            ["ar", "العربية"],
            ["en", "English"],
          ]}
        />
        <div>
          <Preference label={account.sound()} setting={soundOn} />
          <Preference label={account.fourColours()} setting={fourColours} />
          <Preference label={account.showTalk()} setting={talkShown} />
          <Preference label={account.declineRequests()} setting={declineRequests} />
        </div>
      </section>
      {playerId.value && (
        <WithFriends>
          {({ PresenceSwitch, PushPanel }) => (
            <>
              <PresenceSwitch />
              <PushPanel />
            </>
          )}
        </WithFriends>
      )}
      <InstallPanel />
    </Page>
  );
}
